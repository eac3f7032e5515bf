// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
// Runs in a page that has a profile's page in each of its frames, as a headless window cannot be as
// narrow as a phone. It replaces that page with a line on each frame: what a reader sees first in
// the heat map, and all that is cut off, covered or out of sight.
const all = (root, selector) => [...root.querySelectorAll(selector)];

function isInSight(element) {
	const view = element.ownerDocument.defaultView;
	const { left, right, width } = element.getBoundingClientRect();
	const frame = element.closest(".scroll")?.getBoundingClientRect() ?? { left: 0, right: view.innerWidth };

	return width > 0 && left >= frame.left - 1 && right <= frame.right + 1 &&
		element.scrollWidth <= Math.ceil(width) + 1;
}

function isOnTop(element) {
	element.scrollIntoView({ block: "center" });
	const { x, y, width, height } = element.getBoundingClientRect();

	return element.contains(element.ownerDocument.elementFromPoint(x + width / 2, y + height / 2));
}

function* faultsOf(card) {
	const keys = all(card, ".line li");
	const sum = keys.reduce((total, key) => total + parseFloat(key.querySelector("b").innerText), 0);

	if (keys.length && Math.abs(sum - 100) > 0.1 * keys.length)
		yield `shares add up to ${sum}`;
	for (const key of keys.filter((one) => !all(one, "code, b").every(isInSight)))
		yield `cut key ${key.innerText}`;
	for (const cell of all(card, ".line > div > a").filter((one) => one.innerText.includes("%")))
		yield `figure in cell ${cell.title}`;
	for (const spot of all(card, ".spot"))
		if (spot.getBoundingClientRect().width < 6 || !isOnTop(spot))
			yield `hidden spot ${spot.title}`;
	for (const row of all(card, ".members tr:not(.cold, .code):has(.share)"))
		if (!all(row, ".name code, .share, .offset, .size").every(isInSight))
			yield `cut row ${row.querySelector(".name").innerText}`;
}

function describe(frame) {
	const page = frame.contentDocument, first = page.querySelector("section.type");
	const faults = all(page, "section.type").flatMap((card) => [...faultsOf(card)]);
	const texts = (selector) => all(first, selector).map((one) => one.innerText).join("; ").replaceAll("\u00a0", " ");

	if (page.documentElement.scrollWidth > frame.contentWindow.innerWidth)
		faults.push("too wide");
	if (!all(page, "#verdict td:not(.detail)").every(isInSight))
		faults.push("cut verdict");
	for (const link of all(page, "a[href^='#']").filter((one) => !page.getElementById(one.hash.slice(1))))
		faults.push(`dead link ${link.innerText}`);
	return `PROBE ${frame.getAttribute("src")} ${frame.contentWindow.innerWidth} ` +
		`faults=[${faults.join("; ")}] keys=[${texts(".line li")}] gaps=[${texts(".gap")}] ` +
		`hottest=[${all(first, ".spot.h5").map((spot) => spot.textContent)}] ` +
		`rows=${all(first, ".members .name").length}`;
}

addEventListener("load", () => {
	document.body.textContent = all(document, "iframe").map(describe).join("\n");
});
