// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
// Runs in a copy of the profile's page, clicks as a reader would, and replaces the page with one
// line on what the browser showed.
const all = (selector) => [...document.querySelectorAll(selector)];
const shownSource = () => all("tr.code .at > span").filter((line) => line.offsetParent)
	.map((line) => line.innerText.trim());
const cell = (name) => all(".line a").find((member) => member.title.startsWith(`${name}:`));
const box = (name) => cell(name).getBoundingClientRect();

const atFirst = shownSource()[0];
// Which of the other members have samples depends on the CPU.
const other = ["price", "id"].find((name) => cell(name).href);
cell(other).click();

document.body.textContent = [
	"PROBE",
	`title=[${document.querySelector("h1").innerText}]`,
	`first=[${document.querySelector("nav code").innerText}]`,
	`hottest=[${document.querySelector(".line .h5").firstChild.data}]`,
	`lines=${box("id").top < box("quantity").top && box("quantity").top === box("price").top}`,
	`open=[${atFirst}]`,
	`clicked=${shownSource()[0].includes(`->${other}`)}`,
	`markup=${all("int").length}`,
	`fits=${document.documentElement.scrollWidth <= innerWidth}`,
].join(" ");
