// Sends the upload form's video and answers through the resumable upload API.
import { getAnswers, upload } from "./upload.js";

const form = document.getElementById("upload");
const fileNotice = document.getElementById("chosen");
const errorOutput = document.getElementById("problem");
const statusOutput = document.getElementById("state");
const submitButton = form.querySelector("button");
let file;

function selectFile(fileInput) {
  // Cancelling the camera or file dialog keeps the previously selected video.
  file = fileInput.files[0] ?? file;
  fileNotice.textContent = file ? `${fileNotice.dataset.ready} ${file.name}` : "";
  errorOutput.textContent = "";
}

for (const fileInput of [form.camera, form.video]) {
  fileInput.addEventListener("change", () => selectFile(fileInput));
  // On a slow connection, a video may be selected before this script loads.
  selectFile(fileInput);
}

// Keep the collapsed summary of the prefilled answers equal to the values that will be sent.
function updateSummary() {
  const summary = document.getElementById("answer-summary");
  const checked = [...form.querySelectorAll(".prefilled input:checked")];
  if (!summary) return;
  summary.lastElementChild.textContent = checked.map((input) => input.labels[0].textContent.trim()).join(" · ");
  if (checked.some((input) => !input.defaultChecked)) summary.firstElementChild.textContent = summary.dataset.changed;
}
updateSummary();

// Changing an answer or the video aborts the running upload, which then restarts with the change.
let controller;
let uploadId;
form.addEventListener("change", () => {
  updateSummary();
  controller?.abort();
});

async function sendCurrentVideo(showStatus) {
  for (;;) {
    controller = new AbortController();
    const { signal } = controller;
    const metadata = { ...getAnswers(form), replaces: uploadId };
    try {
      const uploadState = await upload(form, file, metadata, showStatus, { signal, onStart: (id) => (uploadId = id) });
      if (!signal.aborted) return uploadState;
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  errorOutput.textContent = file ? "" : form.dataset.noVideo;
  if (!file) return;
  const showStatus = (text) => statusOutput.textContent !== text && (statusOutput.textContent = text);
  submitButton.disabled = true;
  try {
    const uploadState = await sendCurrentVideo(showStatus);
    form.inert = true;
    location.assign(`${form.dataset.walks}${uploadState.recording}/${uploadState.was_duplicate ? "?again" : ""}`);
  } catch (error) {
    showStatus("");
    errorOutput.textContent = error.message;
    submitButton.disabled = false;
  }
});

// The back/forward cache would restore this page with its form still inert.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
