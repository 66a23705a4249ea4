// The library's web site, on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const perPage = 20;
const row = (tag, cells) => `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join("")}</tr>`;
const table = (head, rows) => `<table>${row("th", head)}${rows.map((cells) => row("td", cells)).join("")}</table>`;
const menu = `<nav><a href="/hours">Opening hours</a> <a href="/events">Events</a> <a href="/suggest">Suggest a book</a></nav>`;

export async function startSite({ branches, events, rooms }) {
  // The fields of every form that was sent, whichever page it is on.
  const suggestions = [];
  const pages = {
    "/": () => '<h1>Riverside Libraries</h1><a href="/rooms">Rooms for hire</a>',
    "/hours": () =>
      table(
        ["Branch", "Opens", "Closes"],
        branches.map(({ city, closes }) => [city, "09:00", closes]),
      ),
    "/events": (query) => {
      const page = Number(query.get("page") ?? 1);
      const rows = events.slice((page - 1) * perPage, page * perPage).map(Object.values);
      const next = page * perPage < events.length ? `<a href="/events?page=${page + 1}">Next page</a>` : "";
      return table(["Event", "Branch", "Date", "Free seats"], rows) + next;
    },
    "/suggest": () => `<form method="post" action="/thanks">
      <label>Title <input name="title" required></label>
      <label>Branch <select name="city">${branches.map(({ city }) => `<option>${city}</option>`).join("")}</select></label>
      <button>Send</button></form>`,
    "/thanks": () => "<h1>Thank you for your suggestion</h1>",
    "/rooms": () =>
      `<h1>Rooms for hire</h1><ul>${rooms.map(({ name }, at) => `<li><a href="/room?id=${at}">${name}</a></li>`).join("")}</ul>`,
    "/room": (query) => {
      const room = rooms[query.get("id")];
      if (!room) return undefined;
      return `<h1>${room.name}</h1><p>In our ${room.city} branch. It seats ${room.seats}.</p>
        <p>Equipment: ${["tables", ...room.equipment].join(", ")}</p><a href="/hire?id=${query.get("id")}">Hire this room</a>`;
    },
    "/hire": (query) => {
      const room = rooms[query.get("id")];
      if (!room) return undefined;
      return `<h1>Hire the ${room.name}</h1><form method="post" action="/hired">
        <input type="hidden" name="room" value="${room.name}">
        <label>Group <input name="group" required></label>
        <label>Date <input type="date" name="date" required></label>
        <label><input type="radio" name="time" value="morning" checked> Morning</label>
        <label><input type="radio" name="time" value="evening"> Evening</label>
        <label><input type="checkbox" name="tea"> Tea and coffee</label>
        <button>Book</button></form>`;
    },
    "/hired": () => "<h1>The room is booked</h1>",
  };
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    if (request.method === "POST") suggestions.push(Object.fromEntries(new URLSearchParams(await text(request))));
    const body = pages[pathname]?.(searchParams);
    response.writeHead(body ? 200 : 404, { "content-type": "text/html; charset=utf-8" });
    response.end(
      `<!doctype html><title>Riverside Libraries</title><link rel="icon" href="data:,">${menu}${body ?? "Not found"}`,
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, suggestions, close: () => server.close() };
}
