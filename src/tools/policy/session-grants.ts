/** What one session has unlocked. The object also stands for the session, where calls must be told apart by it. */
export class SessionGrants {
  /** The slugs of the active skills. */
  skills: readonly string[];
  /** The tools that need no further approval, each with the caller who was asked. */
  approved: Set<string>;
  /** Called when the active skills change. */
  readonly listeners = new Set<() => void>();

  constructor(skills: readonly string[] = [], approved: readonly string[] = []) {
    this.approved = new Set(approved);
    this.skills = skills;
  }

  activate(slugs: readonly string[]): void {
    this.skills = slugs;
    for (const listener of this.listeners) listener();
  }
}
