// The socket to the server, which holds the whole game.

const RETRY_MS = 1500;
const PING_MS = 2000;
const UNANSWERED_PINGS = 2;
const TRY_AGAIN_LATER = 1013;
let socket;
let unanswered = 0;

export function send(message) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

// `listeners` has a function for each type of message, and `trouble`, which gets the name of a
// phrase while the table cannot be reached, and null when it can again.
export function connect(listeners) {
  open(listeners, false);
  setInterval(() => {
    if (socket.readyState > WebSocket.OPEN) return;
    if (unanswered++ >= UNANSWERED_PINGS) listeners.trouble("frozen");
    else send({ do: "ping" });
  }, PING_MS);
}

function open(listeners, again) {
  unanswered = 0;
  socket = new WebSocket(new URL("socket", location).href.replace("http", "ws"));
  socket.onmessage = ({ data }) => {
    // The server may have been restarted, with another cave.
    if (again) return location.reload();
    if (unanswered > UNANSWERED_PINGS) listeners.trouble(null);
    unanswered = 0;
    const message = JSON.parse(data);
    listeners[message.type]?.(message);
  };
  socket.onclose = async ({ code }) => {
    listeners.trouble(code === TRY_AGAIN_LATER ? "full" : await whyClosed());
    setTimeout(() => open(listeners, true), RETRY_MS);
  };
}

// A restarted server has a new secret, and a refused socket does not tell its status.
async function whyClosed() {
  const asking = fetch(location, { method: "HEAD", signal: AbortSignal.timeout(RETRY_MS) });
  return (await asking.catch(() => null))?.status === 403 ? "newAddress" : "offline";
}
