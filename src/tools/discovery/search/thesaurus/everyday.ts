/** The things of daily life: places, travel, money, media, health, learning and leisure. */
export const everyday = `
bar pub museum gym hospital bank supermarket station landmark venue attraction: place
coffee pizza sushi bakery diner eatery: restaurant food place
near nearest closest around local: nearby
street postcode zipcode: address
city town country region: location
far mile kilometer km: distance
eta: duration distance travel
altitude elevation height
transit bus train subway metro: transport route
navigation: directions route
airline airfare plane fly airport: flight
hotel accommodation lodging hostel motel resort
reservation booking
tour sightseeing tourist destination: travel trip
taxi cab ride rideshare
gas petrol fuel gasoline diesel
sunny storm humidity climate umbrella: weather
pollution smog: air quality
quake seismic: earthquake
stock share equity
invest portfolio dividend etf bond trading: investment stock finance
loan mortgage credit debt
forex usd eur gbp: currency exchange
nft token blockchain defi wallet: crypto
insurance coverage
rent lease rental
realtor condo realty: estate property house
clothes clothing outfit dress shoes apparel wear: fashion product
cosmetics makeup skincare: beauty
laptop smartphone gadget headphones camera: electronics product
gift present
bargain: deal discount
grocery: food shopping
bake dish cuisine breakfast dessert: recipe food
calorie diet nutrition protein vegan
wine beer cocktail: drink
doctor physician clinician
disease illness condition disorder syndrome
drug medication medicine pharmaceutical
therapy treatment intervention
symptom diagnosis patient clinical: medical health
mutation variant
dna genome: gene
cancer tumor oncology
yoga cardio muscle training: fitness workout
meditation stress anxiety: mental wellness
album artist band playlist track lyrics: music song
episode: podcast show
cinema tv netflix series: movie show
youtube vimeo: video
novel ebook author literature: book
game gaming play
puzzle riddle trivia quiz
football soccer basketball baseball hockey tennis nba nfl: sport
concert festival gig: event ticket
joke meme funny humor
horoscope zodiac astrology
art painting artwork drawing illustration
tweet twitter instagram facebook linkedin: social post
blog essay: article content
proofread grammar spelling paraphrase: writing text
speech voice speak spoken tts
ocr: text image extract
definition meaning dictionary vocabulary
scholarly academic scientific pubmed citation: paper research
university college school student teacher: education course
flashcard: study learn
math arithmetic equation algebra: calculate
add addition: sum
attorney court lawsuit legislation: law legal
election government congress parliament: politics
charity nonprofit donation
vacancy recruiter employer: job
resume cv
planet galaxy astronomy nasa mars: space
dog cat puppy: pet
plant garden flower
kid child toddler baby
thermostat lamp light: device home
`;
