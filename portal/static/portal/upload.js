// Client of the resumable upload API. It resumes after a dropped connection or a new sign-in.
const PART_BYTES = 2 ** 20;
const PART_TIMEOUT_MS = 180_000;
const MAX_RETRY_DELAY_MS = 15_000;
// About 45 s of retries, which outlasts a restart of the server.
const MAX_SERVER_ERRORS = 8;

let activeUploadCount = 0;
addEventListener("beforeunload", (event) => activeUploadCount && event.preventDefault());

// Upload `file` with `metadata`, and resolve with the API's final upload state.
// The data attributes of `form` hold the URL and the messages. A thrown Error has a message for the user.
// `signal` aborts the upload, and `onStart` receives its ID.
export async function upload(form, file, metadata, showStatus, { signal, onStart } = {}) {
  const messages = form.dataset;
  if (file.size > Number(messages.maxBytes)) throw new Error(messages.tooLarge);
  const progressBar = form.querySelector(".uploading progress");
  const signInPrompt = form.querySelector(".sign-in");

  async function readBytes(start, end) {
    const bytes = await file.slice(start, end).arrayBuffer().catch(() => null);
    if (!bytes?.byteLength) throw new Error(messages.unreadable);
    return bytes;
  }

  async function requestWithRetry(method, url, options = {}) {
    let serverErrorCount = 0;
    for (let delayMs = 500; ; delayMs = Math.min(2 * delayMs, MAX_RETRY_DELAY_MS)) {
      signal?.throwIfAborted();
      const { status, response } = await sendRequest(method, url, options);
      signInPrompt.hidden = status !== 401;
      if (status === 401) showStatus(messages.signedOut);
      else if (!status || status === 408) showStatus(messages.offline);
      else if (status >= 500 && status !== 507) {
        if (++serverErrorCount === MAX_SERVER_ERRORS) throw new Error(messages.failed);
        showStatus(messages.retrying);
      } else {
        showStatus(messages.sending);
        // The server has this part and only its response was lost, so fetch the current offset.
        if (status === 409 && method === "PATCH") return requestWithRetry("GET", url);
        if (status < 300 && response) return response;
        throw new Error(Object.values(response ?? [messages.failed]).flat().join(" "));
      }
      await waitBeforeRetry(delayMs, signal);
    }
  }

  activeUploadCount++;
  progressBar.value = 0;
  progressBar.parentElement.hidden = false;
  showStatus(messages.sending);
  try {
    const key = await computeFingerprint(await readBytes(0, PART_BYTES), await readBytes(-PART_BYTES));
    const body = JSON.stringify({ ...metadata, key, name: file.name.slice(-200), size: file.size });
    // Not abortable in flight: a restart needs this upload's ID to replace it.
    let state = await requestWithRetry("POST", messages.uploads, { headers: { "Content-Type": "application/json" }, body });
    onStart?.(state.id);
    // Use only the path, since behind a proxy the server may not know its own scheme.
    const url = new URL(state.url).pathname;
    while (!state.recording) {
      const offset = state.received;
      progressBar.value = offset / file.size;
      state = await requestWithRetry("PATCH", url, {
        headers: { "Content-Type": "application/octet-stream", "Upload-Offset": offset },
        body: await readBytes(offset, offset + PART_BYTES),
        onProgress: (sentBytes) => (progressBar.value = (offset + sentBytes) / file.size),
        signal,
      });
    }
    return state;
  } finally {
    activeUploadCount--;
    progressBar.parentElement.hidden = signInPrompt.hidden = true;
  }
}

// Uses XMLHttpRequest, because fetch reports no upload progress. A failed or aborted request has the status 0.
function sendRequest(method, url, { headers, body, onProgress, signal }) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open(method, url);
    request.responseType = "json";
    request.timeout = PART_TIMEOUT_MS;
    for (const [name, value] of Object.entries(headers ?? {})) request.setRequestHeader(name, value);
    // Read the token from the cookie, not the form, since a sign-in in another tab rotates the token.
    request.setRequestHeader("X-CSRFToken", document.cookie.match(/(?:^|; )(?:__Host-)?csrftoken=(\w+)/)?.[1] ?? "");
    request.upload.onprogress = ({ loaded }) => onProgress?.(loaded);
    const abort = () => request.abort();
    signal?.addEventListener("abort", abort);
    request.onloadend = () => {
      signal?.removeEventListener("abort", abort);
      resolve(request);
    };
    request.send(body);
  });
}

// Wait for `delayMs`, or until the browser goes online, the window gains focus or `signal` aborts.
async function waitBeforeRetry(delayMs, signal) {
  const listeners = new AbortController();
  await new Promise((resolve) => {
    setTimeout(resolve, signal?.aborted ? 0 : delayMs);
    for (const type of ["online", "focus"]) addEventListener(type, resolve, { signal: listeners.signal });
    signal?.addEventListener("abort", resolve, { signal: listeners.signal });
  });
  listeners.abort();
}

// Hash the first and last part. A phone gives a video a new name and date each time it is selected.
async function computeFingerprint(...parts) {
  const digest = await crypto.subtle.digest("SHA-256", await new Blob(parts).arrayBuffer());
  return [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function getAnswers(form) {
  const answers = [...new FormData(form)].filter(([, value]) => typeof value === "string");
  return Object.fromEntries(answers.filter(([name]) => name !== "csrfmiddlewaretoken"));
}
