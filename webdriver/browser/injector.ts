// Puts scripts before a tab's own, in the order in which they are added.
import { once } from "node:events";
import type { Session } from "./session.ts";
import { loadSockets } from "./sockets.ts";

export interface Injector {
  /** Takes a function's source, and resolves to an id for `remove`. */
  add(functionDeclaration: string): Promise<string>;
  remove(id: string): Promise<unknown>;
}

/** The tester is megabytes long, and chromedriver takes seconds to relay it, so a local Chrome is told directly. */
export async function injectorFor(session: Session, context: string): Promise<Injector> {
  return (session.devToolsAddress && (await direct(session.devToolsAddress, context))) || overBidi(session, context);
}

function overBidi(session: Session, context: string): Injector {
  return {
    add: async (functionDeclaration) =>
      (await session.send<{ script: string }>("script.addPreloadScript", { functionDeclaration, contexts: [context] }))
        .script,
    remove: (script) => session.send("script.removePreloadScript", { script }),
  };
}

interface Reply {
  id?: number;
  result?: { identifier: string };
  error?: { message: string };
}

/** The connection closes with its tab. */
async function direct(address: string, target: string): Promise<Injector | undefined> {
  const { default: WebSocket } = await loadSockets();
  // Masking guards against proxies, and there is none on the way. A mask of zeros spares a pass over every byte.
  const options = { perMessageDeflate: false, generateMask: (mask: Buffer) => void mask.fill(0) };
  const socket = new WebSocket(`ws://${address}/devtools/page/${target}`, options);
  const waiting = new Map<number | undefined, (reply: Reply) => void>();
  let lastId = 0;
  socket.on("message", (data) => {
    const reply = JSON.parse(String(data)) as Reply;
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  });
  const failAll = (): void => waiting.forEach((settle) => settle({ error: { message: "the tab has gone" } }));
  socket.on("error", failAll).on("close", failAll);
  if (!(await once(socket, "open").catch(() => undefined))) return undefined;

  const send = async (method: string, params: object = {}): Promise<string> => {
    const { result, error } = await new Promise<Reply>((settle) => {
      waiting.set(++lastId, settle);
      socket.send(JSON.stringify({ id: lastId, method, params }), (failure) => failure && settle({ error: failure }));
    });
    if (error) throw new Error(error.message);
    return result?.identifier ?? "";
  };
  await send("Page.enable");
  return {
    add: (functionDeclaration) =>
      send("Page.addScriptToEvaluateOnNewDocument", { source: `(${functionDeclaration})()` }),
    remove: (identifier) => send("Page.removeScriptToEvaluateOnNewDocument", { identifier }),
  };
}
