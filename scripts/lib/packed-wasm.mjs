import fs from "node:fs";
import { gzipSync } from "node:zlib";
import { inRoot } from "./shell.mjs";

/**
 * An esbuild plugin that imports the core as the gzipped bytes of one of its builds in pkg/. The bundle is sent to the browser in every run and
 * parsed at every page load, and esbuild's own `binary` loader decodes in JavaScript.
 */
export const packedWasm = (name) => ({
  name: "packed-wasm",
  setup(build) {
    build.onLoad({ filter: /\.wasm$/ }, () => ({
      contents: `const text = "${gzipSync(fs.readFileSync(inRoot("pkg", name)), { level: 9 }).toString("base64")}";
        function decode(binary) {
          const bytes = new Uint8Array(binary.length);
          for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
          return bytes;
        }
        export default Uint8Array.fromBase64?.(text) ?? decode(atob(text));`,
    }));
  },
});
