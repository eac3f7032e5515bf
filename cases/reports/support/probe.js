// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
// Runs in a copy of the dashboard, and replaces it with one line on what the browser shows.
const all = (selector) => [...document.querySelectorAll(selector)];
const problems = new Set();
const expect = (holds, problem) => holds || problems.add(problem);

// Relative luminance and contrast, as WCAG 2 defines them.
function luminance(colour) {
	const [r, g, b] = colour.match(/[\d.]+/g).map((value) => value / 255)
		.map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
	return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

function background(element) {
	const colour = getComputedStyle(element).backgroundColor;
	return colour.startsWith("rgba") ? background(element.parentElement) : colour;
}

function contrast(element) {
	const [dark, light] = [getComputedStyle(element).color, background(element)].map(luminance).sort();
	return (light + 0.05) / (dark + 0.05);
}

expect(document.querySelector("h1").getBoundingClientRect().bottom < 200, "the verdict is not first");
expect(all("script").length === 1, "the page has a script");
expect(!all("int, img").length, "a name became markup");
expect(!all("[href], [src]").some((e) => /^https?:/.test(e.href || e.src)), "it needs the network");
expect(document.body.innerText.includes("types/case_vector<int>"), "a failed case is hidden");

for (const link of all(".matrix a[title]")) {
	const failure = document.getElementById(link.hash.slice(1));
	expect(failure.querySelector(".command").innerText.startsWith("make repro"), "no repro line");
	expect(failure.querySelector("a[href^='logs/']"), "no link to the log");
}

all("details").forEach((details) => (details.open = true));
expect(document.documentElement.scrollWidth <= innerWidth, "the page is wider than the window");
for (const code of all("td > code"))
	expect(code.getClientRects().length <= 3, `squeezed ${code.textContent}`);
for (const element of all("body *:not(svg *)"))
	if ([...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()))
		expect(contrast(element) >= 4.5, `faint ${element.tagName}.${element.className}`);

document.body.textContent = [
	"PROBE",
	`verdict=${document.querySelector("h1").innerText}`,
	`scheme=${luminance(background(document.body)) < 0.5 ? "dark" : "light"}`,
	`cells=${all("details .matrix td").length}`,
	`failures=${all(".matrix a[title]").length}`,
	`problems=[${[...problems]}]`,
].join(" ");
