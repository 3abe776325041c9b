// Makes text from an app safe to show.

/** Without control characters, which could move a terminal's cursor or start a line that CI obeys. */
export const oneLine = (text: string, most = 300): string => {
  const plain = text.slice(0, most * 4).replace(/[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu, " ");
  const characters = [...plain.replaceAll("##[", "## [").replace(/^(\s*):(?=:)/, "$1: ")];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : characters.join("");
};

/** Without credentials or the values of parameters, which may be secrets. */
export function redactUrl(address: string): string {
  return address.replace(/^(\w+:\/\/)[^/?#]*@/, "$1").replace(/[?#].*/s, (rest) => rest.replace(/=[^&#]*/g, "="));
}

export const redactUrlsIn = (text: string): string => text.replace(/\b(?:https?|wss?):\/\/[^\s"'<>]+/g, redactUrl);

export function withoutQuery(address: string): string {
  return redactUrl(address).replace(/[?#].*/s, "");
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** For `JSON.stringify`. Half of a surrogate pair, as from an app that cuts a name short, is no JSON to the core. */
export const wellFormed = (_key: string, value: unknown): unknown =>
  typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
