import { type Host, noFiles } from "../core/host.ts";
import { CAN_SHARE } from "../core/portable.ts";

/** The host in a page or a Web Worker. `newWorker` starts the workers' bundle. */
export function browserHost(newWorker?: () => Worker): Host {
  return {
    name: "browser",
    files: noFiles(),
    threads: {
      count: globalThis.navigator?.hardwareConcurrency ?? 1,
      finds: "by name",
      keepsCallerFree: "document" in globalThis,
      // A page has no need to exit, and a game asks for its next chunk soon.
      idleMilliseconds: 10_000,
      mayStart: () => CAN_SHARE && typeof Worker === "function" && newWorker !== undefined,
      mayLoad: () => false,
      start({ message, failure }) {
        const worker = newWorker!();
        worker.onmessage = ({ data }) => message(data);
        worker.onmessageerror = () => failure("its answer could not be read");
        worker.onerror = (event) => {
          event.preventDefault();
          failure(event.message ?? "its file could not be loaded");
        };
        return worker;
      },
    },
    // Browsers hold a timer back for 4 ms, and in a hidden tab for a second.
    yield: () =>
      new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => (port1.close(), resolve());
        port2.postMessage(0);
      }),
    collectGarbage() {},
  };
}
