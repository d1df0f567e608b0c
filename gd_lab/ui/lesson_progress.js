// Holds the visitor's place in each lesson in localStorage. See lesson_progress.py.

const KEY = "gd-lab-lessons";

/** @param {{data: any, setTriggerValue: Function}} component */
export default function ({ data, setTriggerValue }) {
  try {
    const held = JSON.parse(localStorage.getItem(KEY) ?? "{}");
    const places = { ...held.places, ...data.places };
    const finished = [...new Set([...(held.finished ?? []), ...data.finished])];
    localStorage.setItem(KEY, JSON.stringify({ places, finished }));
    const news = Object.keys(places).length > Object.keys(data.places).length;
    if (data.asking && (news || finished.length > data.finished.length))
      setTriggerValue("held", { places, finished });
  } catch {
    // A browser may refuse storage. Progress then lasts as long as the session.
  }
}
