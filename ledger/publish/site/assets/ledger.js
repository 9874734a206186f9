// What every page shares: light or dark, the current tab, links to authors, and keys.
(() => {
  const root = new URL("..", document.currentScript.src);
  const style = document.documentElement.style;
  try {
    style.colorScheme = localStorage.getItem("ledger-theme") ?? "";
  } catch {} // storage may be turned off

  addEventListener("DOMContentLoaded", () => {
    document.getElementById("theme").onclick = () => {
      const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
      style.colorScheme = dark ? "light" : "dark";
      try {
        localStorage.setItem("ledger-theme", style.colorScheme);
      } catch {} // then the choice lasts for this page only
    };

    const place = location.pathname.slice(root.pathname.length).split(/[/.]/)[0] || "index";
    const section = ["days", "weeks", "meeting"].includes(place) ? "reports" : place;
    const tab = [...document.querySelectorAll(".top nav a")].find((link) => link.href.endsWith(`/${section}.html`));
    if (tab) {
      tab.setAttribute("aria-current", "page");
      tab.parentNode.scrollLeft = tab.offsetLeft - innerWidth / 2;
    }

    // Written out in each page, these addresses would be a tenth of the site.
    for (const link of document.querySelectorAll(".authors a")) {
      link.href = new URL(`papers.html?${new URLSearchParams({ author: link.textContent })}`, root);
    }
  });

  addEventListener("keydown", (event) => {
    if (event.target.closest?.("input, select, textarea") || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "/") {
      event.preventDefault();
      (document.querySelector("#finder input") ?? document.querySelector(".top input")).focus();
    }
    const slides = [...document.querySelectorAll(".slide")];
    const top = (slide) => slide.getBoundingClientRect().top;
    if (event.key === "ArrowRight") slides.slice(1).find((slide) => top(slide) > 5)?.scrollIntoView();
    if (event.key === "ArrowLeft") slides.findLast((slide) => top(slide) < -5)?.scrollIntoView();
  });
})();
