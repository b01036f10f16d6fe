// The server renders times in the browser's time zone, unless the user has set a preference.
document.cookie = `zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; SameSite=Lax`;

// After the session expires, an htmx poll is redirected to the sign-in page. Reload instead of swapping it in.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (new URL(detail.xhr.responseURL).pathname.startsWith("/accounts/")) {
    detail.shouldSwap = false;
    location.reload();
  }
});

// Ignore a repeated submit within this interval: a user with a tremor may tap twice.
const DOUBLE_TAP_MS = 2000;
document.addEventListener("submit", (event) => {
  const form = event.target;
  const isDuplicate = event.timeStamp - form.submittedAt < DOUBLE_TAP_MS;
  if (isDuplicate || (form.dataset.confirm && !confirm(form.dataset.confirm))) event.preventDefault();
  else form.submittedAt = event.timeStamp;
});
