// Plays a page's first scene while Streamlit is still starting, at the place where it will be put.
// Where that place cannot be known beforehand the picture would jump, so there it waits.

import { element } from "./dom.js";
import { post } from "./live.js";
import { playEarly } from "./player.js";

/** @type {Record<string, string>} By the last part of the path. Their headlines have one height. */
const VIEWS = { "": "descend", compare: "compare" };
/** @type {Record<string, string>} What a bare address opens on, as in ui/page_table.py. */
const OPENINGS = { descend: "preset=first" };
const NARROWEST = 1000; // px; below it, a headline may take more lines

/** The choices that Streamlit remembers for this browser. @param {string} start Of their keys. */
const remembered = (start) =>
  Object.keys(localStorage).flatMap((key) => (key.startsWith(start) ? [localStorage[key]] : []));

async function start() {
  const view = VIEWS[location.pathname.split("/").at(-1) ?? ""];
  const link = new URLSearchParams(location.search);
  const usualSidebar =
    !remembered("sidebarWidth").length && !remembered("stSidebarCollapsed").includes("true");
  const usualPage = ![...link.keys()].some((name) => /^(present|embed)/i.test(name));
  if (!view || innerWidth < NARROWEST || !usualSidebar || !usualPage) return;
  if (link.get("data") === "file") return;

  const source = { view, query: location.search.slice(1) || (OPENINGS[view] ?? "") };
  const [json] = await Promise.all([post(source), window.gdPlotly, window.gdStyle]);
  if (!json || window.gdPlayer) return; // Streamlit was first
  const stage = element("div", { class: "gd-early" });
  const [theme = ""] = remembered(`stActiveTheme-${location.pathname}-v`);
  stage.style.colorScheme = theme.match(/Light|Dark/)?.[0].toLowerCase() ?? "light dark";
  document.documentElement.append(stage);
  document.documentElement.classList.add("gd-starting");
  playEarly(stage, json, source);
}

// A frame may be refused its storage. The rerun brings the scene in any case.
start().catch(() => {});
