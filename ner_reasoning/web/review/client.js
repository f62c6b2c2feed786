// Asking the server. Whatever goes wrong becomes a Failure, whose message says what to do about it.
const PATIENCE_SECONDS = 30;
const CHARACTERS_A_SECOND = 500; // A large model on a busy laptop is faster than this.
const patienceFor = (text) => PATIENCE_SECONDS + Math.floor(text.length / CHARACTERS_A_SECOND);

class Failure extends Error {
  constructor(message, needsToken = false) {
    super(message);
    this.needsToken = needsToken;
  }
}

// The path is relative, so that the page also works under a proxy's prefix. With no `seconds`, it
// waits for as long as the server takes.
async function post(path, record, token, { signal, seconds } = {}) {
  const headers = { "Content-Type": "application/json" };
  // A header holds bytes, and the server compares them with its token in UTF-8.
  if (token) headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`;
  const request = new AbortController();
  signal?.addEventListener("abort", () => request.abort());
  const timer = seconds && setTimeout(() => request.abort(), 1000 * seconds);
  let response, body;
  try {
    response = await fetch(path, { method: "POST", headers, body: JSON.stringify(record), signal: request.signal });
    body = await response.text();
  } catch {
    throw new Failure(request.signal.aborted
      ? `The server gave no answer in ${seconds} seconds. It may be busy or stuck. Try again, or restart it.`
      : "The server cannot be reached. Check that it is still running and that you are connected, then try again.");
  } finally {
    clearTimeout(timer);
  }
  const row = parsed(body);
  if (response.ok && row && !row.error) return row;
  throw failureOf(response.status, row?.error, token);
}

function parsed(body) {
  try {
    return JSON.parse(body);
  } catch {
    return null;
  }
}

// Our server always gives a `cause`. An answer with none comes from something in between.
function failureOf(status, cause, token) {
  if (status === 413) return new Failure("The text is too long for this server. Send a part of it at a time.");
  if (typeof cause !== "string") {
    return new Failure(status >= 500
      ? `A proxy could not get an answer from the server (status ${status}). The server may be stopped or starting. Try again in a moment.`
      : `Something other than the server answered (status ${status}), perhaps a proxy that wants you to sign in. Reload the page, then try again.`);
  }
  if (status === 401) {
    return new Failure(token ? "The server refused that token. Check it, then try again." : "This server needs its token. Enter it, then try again.", true);
  }
  if (status === 503) return new Failure("The server is busy. Try again in a moment.");
  if (status >= 500) return new Failure(`The server failed: ${cause}. Try again, or tell whoever runs it.`);
  return new Failure(`That could not be done: ${cause}.`);
}
