// Keeps some form controls in the address, each under its name, and calls `apply` whenever they change.
// A choice from a list is a step that Back undoes. So is the start of typing, but not each letter.
function keepInAddress(controls, apply) {
  function read() {
    const query = new URLSearchParams(location.search);
    for (const control of controls) {
      control.value = query.get(control.name) ?? "";
      if (control.selectedIndex === -1) control.value = "";
    }
    apply();
  }
  function write({ target }) {
    const address = new URL(location);
    const goesOnTyping = target.type === "search" && address.searchParams.has(target.name);
    if (target.value) address.searchParams.set(target.name, target.value);
    else address.searchParams.delete(target.name);
    address.hash = "";
    history[goesOnTyping ? "replaceState" : "pushState"](null, "", address);
    apply();
  }
  for (const control of controls) control.addEventListener("input", write);
  addEventListener("popstate", read);
  addEventListener("pageshow", read);
  read();
}
