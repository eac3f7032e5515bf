// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
// Runs in a page whose frames hold pages of the site, and replaces it with what the browser shows.
const problems = new Set();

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

function checkDashboard(page, all, expect) {
	expect(page.body.innerText.includes("types/case_vector<int>"), "a failed case is hidden");
	expect(page.body.innerText.includes("a == 1, b == 2"), "an assertion's values are hidden");
	for (const link of all(".matrix a[title]")) {
		const failure = page.getElementById(link.hash.slice(1));
		expect(failure.querySelector(".command").innerText.startsWith("make repro"), "no repro line");
		expect(failure.querySelector("a[href^='logs/']"), "no link to the log");
	}
	all("details").forEach((details) => (details.open = true));
	for (const cell of all(".matrix td:not(.none), .totals td, .members td")) {
		const box = cell.getBoundingClientRect();
		expect(box.width > 40 && box.right <= page.defaultView.innerWidth, "a cell is out of sight");
	}
	for (const code of all("td > code"))
		expect(new Set([...code.getClientRects()].map((box) => box.top)).size <= 3, `squeezed ${code.textContent}`);
	return `verdict=${page.querySelector("h1").innerText} cells=${all("details .matrix td").length} ` +
		`failures=${all(".matrix a[title]").length}`;
}

function check(frame) {
	const page = frame.contentDocument;
	const all = (selector) => [...page.querySelectorAll(selector)];
	const expect = (holds, problem) => holds || problems.add(`${frame.name}: ${problem}`);

	expect(page.querySelector("h1").getBoundingClientRect().bottom < 200, "the title is not first");
	expect(!all("script").length, "the page has a script");
	expect(!all("int, img").length, "a name became markup");
	expect(!all("[href], [src]").some((e) => /^https?:/.test(e.href || e.src)), "it needs the network");
	const shown = page.getElementById("verdict") ? checkDashboard(page, all, expect) :
		`rows=${all("tbody tr").length}`;
	expect(page.documentElement.scrollWidth <= frame.width, "the page is wider than the window");
	for (const element of all("body *:not(svg *)")) {
		const name = `${element.tagName}.${element.className}`;
		const hidesSome = getComputedStyle(element).overflowX !== "visible" &&
			(element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 1);
		if (hidesSome)
			expect(element.getAttribute("tabindex") === "0", `no key scrolls ${name}`);
		if ([...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()))
			expect(contrast(element) >= 4.5, `faint ${name}`);
	}
	return `PROBE ${frame.name} scheme=${luminance(background(page.body)) < 0.5 ? "dark" : "light"} ${shown}`;
}

addEventListener("load", () => {
	const lines = [...document.querySelectorAll("iframe")].map(check);
	document.body.textContent = [...lines, `PROBE problems=[${[...problems]}]`, ""].join("\n");
});
