// Answers routed requests, and reads the browser's news of the others.
import type { FailedRequest } from "../../pkg/protocol.js";
import { type Route, routedAnswer } from "../app/routes.ts";
import { debug } from "../debug.ts";
import { messageOf } from "../errors.ts";
import { withoutQuery } from "../text.ts";
import type { Session } from "./session.ts";

export interface RequestEvent {
  context: string | null;
  /** Set when the request is for a document. */
  navigation: string | null;
  isBlocked: boolean;
  request: { request: string; url: string; method: string; headers: Header[]; destination?: string };
  response?: { status: number };
  errorText?: string;
}

interface Header {
  name: string;
  value: { type: "string"; value: string };
}

const header = (name: string, value: string): Header => ({ name, value: { type: "string", value } });

/** Without routes nothing is intercepted, which is quicker. */
export async function installRoutes(session: Session, routes: Route[]): Promise<void> {
  if (routes.length === 0) return;
  session.on<RequestEvent>("network.beforeRequestSent", (event) => {
    // It fails when the episode has ended meanwhile.
    if (event.isBlocked) answer(session, routes, event).catch((error) => debug("route", messageOf(error)));
  });
  const hostnames = new Set(routes.map(({ prefix }) => prefix.hostname));
  const urlPatterns = [...hostnames].map((hostname) => ({ type: "pattern", hostname }));
  await session.send("network.addIntercept", { phases: ["beforeRequestSent"], urlPatterns });
}

async function answer(session: Session, routes: Route[], { request }: RequestEvent): Promise<unknown> {
  const routed = await routedAnswer(routes, request.url);
  if (!routed) return session.send("network.continueRequest", { request: request.request });
  const { status, type, body } = routed;
  const asked = (name: string): string | undefined =>
    request.headers.find((each) => each.name.toLowerCase() === name)?.value.value;
  const preflight = request.method === "OPTIONS";
  return session.send("network.provideResponse", {
    request: request.request,
    statusCode: preflight ? 204 : status,
    headers: [
      header("Content-Type", type),
      header("Access-Control-Allow-Origin", asked("origin") ?? "*"),
      header("Access-Control-Allow-Credentials", "true"),
      header("Access-Control-Allow-Headers", asked("access-control-request-headers") ?? "*"),
      header("Cross-Origin-Resource-Policy", "cross-origin"),
    ],
    body: { type: "base64", value: preflight ? "" : body.toString("base64") },
  });
}

/** Undefined for a request that went well, that the page itself gave up, or that the browser made unasked. */
export function failureOf(
  { request, response, errorText }: RequestEvent,
  onlyHost?: string,
): FailedRequest | undefined {
  if (!/^https?:/.test(request.url) || !URL.canParse(request.url)) return undefined;
  const { hostname, pathname } = new URL(request.url);
  if (pathname === "/favicon.ico" || /ABORT|CANCEL/.test(errorText ?? "")) return undefined;
  const url = withoutQuery(request.url).slice(0, 500);
  if (errorText === undefined)
    return response && response.status >= 400 ? { url, reason: String(response.status) } : undefined;
  return { url, reason: onlyHost && hostname !== onlyHost ? "refused by --offline" : errorText };
}
