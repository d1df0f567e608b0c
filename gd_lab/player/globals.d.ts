interface Window {
  Plotly: any;
  /** Registers the kinds of trace besides scatter. See plotly_internals.py. */
  gdAllTraces?: () => void;
  /** Settles when plotly.js, which the page's head began to fetch, has run. */
  gdPlotly?: Promise<unknown>;
  /** Likewise for the player's style sheet. */
  gdStyle?: Promise<unknown>;
  /** Settles when the player and all that it needs have loaded. */
  gdPlayer?: Promise<any[]>;
}
