// The worker's end of the channel to the fuzzer: lines of JSON over the socket on standard input.
import { Socket } from "node:net";

/**
 * Greets the fuzzer, then answers its requests one at a time.
 * @param {() => Promise<(request: any) => Promise<unknown>>} load Its error becomes the greeting.
 */
export async function serve(load) {
  const socket = new Socket({ fd: 0, readable: true, writable: true });
  // Importing `node:process` reads this, which would open the descriptor a second time and throw.
  Object.defineProperty(process, "stdin", { value: socket });
  const send = (/** @type {unknown} */ value) => socket.write(JSON.stringify(value) + "\n");
  socket.setEncoding("utf8").on("close", () => process.exit(0));
  try {
    const answer = await load();
    let line = "";
    socket.on("data", async (/** @type {string} */ chunk) => {
      line += chunk;
      if (!chunk.endsWith("\n")) return;
      const request = JSON.parse(line);
      line = "";
      send(await answer(request));
    });
    send("ready");
  } catch (error) {
    send(error instanceof Error ? error.message : String(error));
  }
}
