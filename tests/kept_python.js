// Keeps a page's Python for the next page, which saves starting it for every chapter. A tab that
// stays open holds the site's real worker, and a page gets a stand-in that talks to it. Stopping
// Python still ends the worker, and a page that asks for two at once gets a second of its own.
(() => {
  if (location.protocol !== "http:") return;
  const channel = new BroadcastChannel("kept-python");

  window.keepPython = () => {
    let worker;
    let unanswered = 0;
    const end = () => {
      worker?.terminate();
      [worker, unanswered] = [undefined, 0];
    };
    const start = ({ url, options }) => {
      // The last page may have left before its answers came.
      if (unanswered) end();
      if (worker) return channel.postMessage({ kind: "ready" });
      worker = new Worker(url, options);
      worker.onerror = () => channel.postMessage({ kind: "unavailable" });
      worker.onmessage = ({ data, target }) => {
        if (target !== worker) return;
        if (["result", "raised"].includes(data.kind)) unanswered--;
        channel.postMessage(data);
      };
    };
    const call = (message) => {
      unanswered++;
      worker.postMessage(message);
    };
    channel.onmessage = ({ data: [action, detail] }) => ({ start, call, end })[action](detail);
    window.Worker = RealWorker;
  };

  const RealWorker = Worker;
  let borrowed = false;
  window.Worker = function (url, options) {
    if (borrowed) return new RealWorker(url, options);
    borrowed = true;
    const standIn = {
      postMessage: (message) => channel.postMessage(["call", message]),
      terminate() {
        borrowed = false;
        channel.postMessage(["end"]);
      },
    };
    channel.onmessage = (event) => standIn.onmessage(event);
    channel.postMessage(["start", { url: `${url}`, options }]);
    return standIn;
  };
})();
