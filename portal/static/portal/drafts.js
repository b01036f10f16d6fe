// Keeps the unsent fields of each `data-draft` form while another form on the page is submitted,
// or the page reloads. Drafts are in sessionStorage, keyed by user, until restored or until sign-out.
const { user } = document.body.dataset;
const getStorageKey = (form) => `draft ${user} ${form.getAttribute("action")}`;
const isToggle = (field) => ["checkbox", "radio"].includes(field.type);
const getFieldKey = (field) => (isToggle(field) ? `${field.name}=${field.value}` : field.name);
const getValue = (field) => (isToggle(field) ? field.checked : field.value);
const getFields = (form) => [...form.querySelectorAll("input:not([type=hidden]), select, textarea")];

let submittedForm = null;
// Listen on the window, so that this runs after site.js's handler that cancels a double tap.
addEventListener("submit", (event) => event.defaultPrevented || (submittedForm = event.target));
addEventListener("pageshow", () => (submittedForm = null));

function getDefaultValue(field) {
  if (isToggle(field)) return field.defaultChecked;
  if (field.type !== "select-one") return field.defaultValue;
  return (field.querySelector("[selected]") ?? field.options[0]).value;
}

function restoreDraft(form) {
  const draft = JSON.parse(sessionStorage.getItem(getStorageKey(form)) ?? "{}");
  sessionStorage.removeItem(getStorageKey(form));
  for (const field of getFields(form).filter((field) => getFieldKey(field) in draft)) {
    field[isToggle(field) ? "checked" : "value"] = draft[getFieldKey(field)];
    form.closest("details")?.setAttribute("open", "");
  }
}

function saveDraft(form) {
  // A bound form that the server re-rendered has the user's unsaved values as its defaults.
  const isUnsaved = (field) => form.dataset.draft === "unsaved" || getValue(field) !== getDefaultValue(field);
  const unsavedFields = getFields(form).filter(isUnsaved);
  const draft = Object.fromEntries(unsavedFields.map((field) => [getFieldKey(field), getValue(field)]));
  if (unsavedFields.length && form !== submittedForm) sessionStorage.setItem(getStorageKey(form), JSON.stringify(draft));
  else sessionStorage.removeItem(getStorageKey(form));
}

const forms = document.querySelectorAll("form[data-draft]");
forms.forEach(restoreDraft);
// Delete other users' drafts as soon as a user is signed in.
for (const key of Object.keys(sessionStorage)) {
  if (user && key.startsWith("draft ") && !key.startsWith(`draft ${user} `)) sessionStorage.removeItem(key);
}
addEventListener("pagehide", () => {
  if (submittedForm?.matches("[data-sign-out]")) sessionStorage.clear();
  else forms.forEach(saveDraft);
});
