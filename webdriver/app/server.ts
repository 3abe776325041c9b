// Serves a folder to this machine only.
import http from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";
import { isHidden } from "./hidden.ts";

export interface Server {
  /** Spelled `localhost`, the only host on which Babylon 7 offers VR without TLS. */
  origin: string;
  close(): void;
}

const LOCAL_HOST = /^(localhost|127\.0\.0\.1)(:\d+)?$/;

/** `credentialless` lets a page go on loading from hosts that know nothing of this. */
const ISOLATION = new Map([
  ["Cross-Origin-Opener-Policy", "same-origin"],
  ["Cross-Origin-Embedder-Policy", "credentialless"],
]);

export async function serve(folder: string, { port = 0, isolate = false } = {}): Promise<Server> {
  const files = sirv(folder, { dev: true, etag: true, setHeaders: describeEncoding });
  const server = http.createServer((request, response) => {
    // Another name for this address is a web page that tries to read the folder.
    if (!LOCAL_HOST.test(request.headers.host ?? "")) return void response.writeHead(403).end("Forbidden");
    if (isolate) response.setHeaders(ISOLATION);
    const absent = (): void => void response.writeHead(404, { "content-type": "text/plain" }).end("Not found");
    if (isHidden(request.url ?? "")) return absent();
    try {
      files(request, response, absent);
    } catch {
      absent();
    }
  });
  await new Promise<void>((listening, failed) => server.once("error", failed).listen(port, "127.0.0.1", listening));
  return {
    origin: `http://localhost:${(server.address() as AddressInfo).port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Unity and others ship `.wasm.br` and `.js.gz`, and expect the server to say so. */
function describeEncoding(response: http.ServerResponse, pathname: string): void {
  if (/\.wasm\.(br|gz)$/.test(pathname)) response.setHeader("Content-Type", "application/wasm");
}
