"use strict";
{% include "address.js" %}
{% include "rules/ir.js" %}
{% include "rules/search.js" %}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// A chapter keeps what every chapter can use.
function applyFilters() {
  const [status, chapter] = ["status", "chapter"].map((name) => document.querySelector(`select[name=${name}]`)?.value);
  if (status === undefined) return;
  for (const item of document.querySelectorAll("[data-status]")) {
    const own = item.dataset;
    item.hidden = Boolean((status && own.status !== status) || (chapter && own.chapter && own.chapter !== chapter));
  }
  for (const group of document.querySelectorAll(".group")) group.hidden = !group.querySelector("[data-status]:not([hidden])");
  document.getElementById("nothing").hidden = Boolean(document.querySelector(".group:not([hidden])"));
}

keepInAddress(document.querySelectorAll("input[name], select[name]"), () => {
  applyFilters();
  applySearch();
});
