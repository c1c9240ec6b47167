// The connection. A command is sent again under the same key until the server has answered it.

const NO_SEAT = 4401;
const HEARTBEAT = 15_000;

export function connect(path, onUpdate, greeting = () => ({})) {
  const unanswered = new Map();
  let socket, heard, failures = 0;

  const say = (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));

  function open() {
    socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${path}`);
    heard = Date.now();
    socket.onopen = () => {
      say(greeting());
      for (const { message } of unanswered.values()) say(message);
    };
    socket.onmessage = ({ data }) => {
      const update = JSON.parse(data);
      [heard, failures] = [Date.now(), 0];
      for (const reply of update.replies ?? []) {
        unanswered.get(reply.key)?.resolve(reply); // Whoever waits goes on after this update is drawn.
        unanswered.delete(reply.key);
      }
      document.body.dataset.connection = "open";
      onUpdate(update);
    };
    socket.onclose = ({ code }) => (code === NO_SEAT ? location.reload() : reopen());
  }

  function reopen() {
    socket.onclose = socket.onmessage = null;
    socket.close();
    heard = Infinity;
    document.body.dataset.connection = "lost";
    setTimeout(open, Math.min(3000, 200 * 2 ** failures++));
  }

  // A sleeping phone's connection dies without a word.
  function checkPulse() {
    const asked = Date.now();
    say({});
    setTimeout(() => heard < asked && reopen(), 8000);
  }
  setInterval(checkPulse, HEARTBEAT);
  document.addEventListener("visibilitychange", () => document.hidden || checkPulse());

  function ask(fields) {
    const message = { ...fields, key: crypto.getRandomValues(new Uint32Array(3)).join("-") };
    say(message);
    return new Promise((resolve) => unanswered.set(message.key, { message, resolve }));
  }

  open();
  return { ask };
}
