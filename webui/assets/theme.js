// Runs before the page is drawn, so that a chosen theme does not flash.
"use strict";

try {
    document.documentElement.dataset.theme = localStorage.getItem("rdmaxref-theme") ?? "";
} catch {
    // Without storage, the system's theme holds.
}
