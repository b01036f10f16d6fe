// Import several past videos: upload them one at a time, and show each one's outcome in its row.
import { getAnswers, upload } from "./upload.js";

const form = document.getElementById("upload");
const fileInput = document.getElementById("videos");
const fileList = document.getElementById("files");
const submitButton = form.querySelector("button");

function renderFileList() {
  fileList.replaceChildren(
    ...[...fileInput.files].map((file) => {
      const row = form.querySelector("template").content.firstElementChild.cloneNode(true);
      row.querySelector(".name").textContent = file.name;
      return Object.assign(row, { file });
    }),
  );
}

fileInput.addEventListener("change", renderFileList);
// On a slow connection, files may be selected before this script loads.
renderFileList();

const POLL_INTERVAL_MS = 1000;
// This header keeps polling from counting as activity in the session.
const POLL_OPTIONS = { headers: { "HX-Request": "true" } };

// Resolves with the row's final message, once the worker has a result for the recording.
async function waitForOutcome(recordingId, wasDuplicate) {
  const { walks, recordings, duplicate, imported, undated, notMeasured, sent } = form.dataset;
  for (let status = "waiting"; ; ) {
    await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
    // This URL returns 204 while the status is unchanged, which adds nothing to the audit trail.
    const pollResponse = await fetch(`${walks}${recordingId}/row/?shown=${status}`, POLL_OPTIONS).catch(() => null);
    if (!pollResponse || pollResponse.status === 204 || pollResponse.status >= 500) continue;
    const response = await fetch(`${recordings}${recordingId}/`, POLL_OPTIONS).catch(() => null);
    if (!response) continue;
    if (!response.ok) return sent;
    const recording = await response.json();
    status = recording.status;
    if (["waiting", "analysing"].includes(status)) continue;
    if (!recording.assessment) return `${notMeasured} ${recording.reason.message}`;
    if (wasDuplicate || recording.duplicate_of) return duplicate;
    return recording.dated_by === "unknown" ? undated : imported;
  }
}

// One recording is polled at a time, in the worker's order.
let outcomeQueue = Promise.resolve();

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const answers = Object.entries(getAnswers(form)).map(([name, value]) => [name, value === "unknown" ? "" : value]);
  // The whole batch uses the displayed answers, so the controls are disabled until it is sent.
  const controls = [submitButton, fileInput, ...form.querySelectorAll("select")];
  for (const control of controls) control.disabled = true;
  for (const row of fileList.children) {
    const dateInput = row.querySelector("input");
    if (dateInput.disabled) continue;
    const showStatus = (text) => (row.querySelector(".state").textContent = text);
    dateInput.disabled = true;
    try {
      const metadata = { ...Object.fromEntries(answers), is_import: true, walked_on: dateInput.value || null };
      const { recording, was_duplicate: wasDuplicate } = await upload(form, row.file, metadata, showStatus);
      showStatus(form.dataset.sent);
      outcomeQueue = outcomeQueue.then(() => waitForOutcome(recording, wasDuplicate)).then(showStatus);
    } catch (error) {
      showStatus(error.message);
      dateInput.disabled = false;
    }
  }
  for (const control of controls) control.disabled = false;
});
