// Every colour is one of the shell's, so light and dark follow it. A tone sets `--tone` for whatever draws with it.
export const styles = `
.sl-page {
  --text: var(--dsw-alias-label-primary);
  --soft: var(--dsw-alias-label-secondary);
  --faint: var(--dsw-alias-label-tertiary);
  --line: var(--dsw-alias-border-l2);
  --wash: var(--dsw-alias-interactive-bg-hover);
  --accent: var(--dsw-alias-state-business-primary, var(--dsw-alias-brand-primary));
  color: var(--text); font-size: 14px; line-height: 22px; max-width: 720px; container-type: inline-size; overflow-wrap: anywhere;
}
.sl-good { --tone: var(--dsw-alias-state-success-primary) }
.sl-warn { --tone: var(--dsw-alias-state-warn-primary) }
.sl-bad { --tone: var(--dsw-alias-state-error-primary) }
.sl-quiet { --tone: var(--faint) }
.sl-page, .sl-page header, .sl-page [role=tabpanel]:not([hidden]), .sl-stack { display: flex; flex-direction: column; gap: 12px }
.sl-page header { gap: 4px }
.sl-page * { box-sizing: border-box }
:where(.sl-page) :where(h2, h3, p, ol, ul, dl, dd, fieldset) { margin: 0; padding: 0; border: 0; list-style: none; min-width: 0 }
:where(.sl-page) :where(button, input, select) { font: inherit; color: inherit; background: none; border: 0 }
.sl-page h2 { font-size: 16px; line-height: 24px; font-weight: 500 }
.sl-page h3 { font-size: 13px; font-weight: 500; margin-bottom: 6px }
.sl-page strong { font-weight: 500 }
.sl-page small { font-size: 12px; font-weight: 400; color: var(--faint) }
.sl-page :is(h2, h3) { display: flex; flex-wrap: wrap; align-items: baseline; column-gap: 8px }
.sl-page a { color: var(--accent); text-decoration: none }
.sl-page a:hover { text-decoration: underline }
.sl-page button { cursor: pointer; flex: none }
.sl-page :focus-visible { outline: 2px solid var(--accent); outline-offset: 1px }
.sl-page :is(button, input):is(:disabled, [aria-disabled=true]) { opacity: .4; cursor: default }
.sl-page :is(input, select) { flex: 1 1 120px; min-width: 0; height: 32px; padding: 0 10px; border: 1px solid var(--line); border-radius: 8px; font-size: 13px; background: var(--dsw-alias-bg-layer-2) }
.sl-page :is(input, select):focus-visible { outline-offset: -1px }
.sl-page input::placeholder { color: var(--faint) }
.sl-page input[aria-invalid=true] { border-color: var(--dsw-alias-state-error-primary); outline-color: var(--dsw-alias-state-error-primary) }

.sl-line { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 8px }
.sl-line > .sl-notice { flex-basis: 100% }
.sl-spacer { flex: auto }
.sl-footer { position: sticky; bottom: -24px; margin-bottom: -24px; padding: 10px 0 14px; border-top: 1px solid var(--line); background: var(--dsw-alias-bg-layer-2) }
.sl-card, .sl-backend { border: 1px solid var(--line); border-radius: 12px; padding: 10px 14px }
.sl-hint, .sl-facts, .sl-trouble { font-size: 12px; line-height: 18px }
.sl-hint { color: var(--faint) }
.sl-hint a { white-space: nowrap }
.sl-facts { color: var(--soft) }
.sl-trouble, .sl-badge { color: color-mix(in srgb, var(--tone) 70%, var(--text)) }
.sl-empty { padding: 36px 8%; text-align: center; font-size: 13px; color: var(--faint) }
.sl-dot { padding-left: 15px; text-indent: -15px; color: var(--soft) }
.sl-dot::before { content: ""; display: inline-block; width: 7px; height: 7px; margin: 0 8px 1px 0; border-radius: 50%; background: var(--tone) }
.sl-page header .sl-dot { font-size: 13px; line-height: 20px }
.sl-badge { display: inline-block; padding: 0 7px; border-radius: 9px; font-size: 11px; line-height: 18px; white-space: nowrap; background: color-mix(in srgb, var(--tone) 13%, transparent) }
.sl-notice { padding: 8px 12px; border-radius: 8px; font-size: 13px; line-height: 20px; background: color-mix(in srgb, var(--tone) 11%, transparent) }
.sl-notice p { font-size: 12px; line-height: 18px; margin-top: 2px; color: var(--soft); white-space: pre-line }
.sl-notice > :is(button, .sl-line) { display: flex; align-items: center; margin-top: 6px }

.sl-button { min-height: 32px; max-width: 100%; padding: 0 14px; border: 1px solid var(--line); border-radius: 16px; font-size: 13px }
.sl-button:hover, .sl-icon:hover { background: var(--wash) }
.sl-button:is([aria-pressed=true], [aria-expanded=true]) { background: var(--wash); border-color: var(--faint) }
.sl-small { min-height: 26px; padding: 0 10px; font-size: 12px }
.sl-primary { border: 0; color: var(--dsw-alias-label-primary-foreground); background: var(--dsw-alias-button-primary-fill) }
.sl-primary:hover { background: var(--dsw-alias-button-primary-hover) }
.sl-danger { color: var(--dsw-alias-state-error-primary) }
.sl-icon { width: 24px; height: 24px; padding: 4px; margin: 0 -3px; border-radius: 6px; color: var(--soft) }
.sl-icon svg { display: block; fill: none; stroke: currentColor; stroke-width: 1.5; stroke-linecap: round; stroke-linejoin: round }
.sl-switch { width: 32px; height: 18px; padding: 2px; border-radius: 9px; background: color-mix(in srgb, var(--faint) 45%, transparent) }
.sl-switch::before { content: ""; display: block; width: 14px; height: 14px; border-radius: 50%; background: white; transition: translate .12s }
.sl-switch[aria-checked=true] { background: var(--accent) }
.sl-switch[aria-checked=true]::before { translate: 14px }
.sl-meter { height: 4px; margin-top: 4px; border-radius: 2px; overflow: hidden; background: var(--line) }
.sl-meter div { height: 100%; background: var(--tone) }

.sl-tabs { display: flex; flex-wrap: wrap; gap: 0 clamp(10px, 4cqw, 22px); border-bottom: 1px solid var(--line) }
.sl-tabs button { padding: 4px 0 6px; margin-bottom: -1px; border-bottom: 2px solid transparent; color: var(--faint) }
.sl-tabs button:hover, .sl-tabs [aria-selected=true] { color: var(--text) }
.sl-tabs [aria-selected=true] { border-color: var(--text) }

.sl-backends { display: flex; flex-direction: column; gap: 6px }
.sl-backends h3, .sl-page [role=tabpanel] > h3 { margin: 0 }
.sl-backends h3:not(:first-child) { margin-top: 8px }
.sl-backend { padding: 8px 14px }
.sl-backend > p { margin-top: 3px }
.sl-actions { min-height: 26px; margin-left: auto; justify-content: end }
.sl-backends .sl-fold { align-self: start; margin-top: 8px }
.sl-key { display: flex; flex-direction: column; gap: 8px; margin-top: 8px; padding: 10px 0 4px; border-top: 1px solid var(--line) }

.sl-rows { padding-block: 0 }
.sl-option { display: flex; align-items: center; justify-content: space-between; gap: 16px; padding: 7px 0; font-size: 13px }
.sl-option :is(input, select, button) { scroll-margin-bottom: 72px }
.sl-option + .sl-option { border-top: 1px solid var(--line) }
.sl-option :is(input, select) { flex: 0 0 96px; text-align: right }
.sl-option select { flex-basis: 164px; text-align: left }

.sl-totals { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 8px }
.sl-totals .sl-card { padding: 8px 12px }
.sl-totals .sl-card:nth-child(n + 5) { grid-column: span 2 }
.sl-totals dt { font-size: 12px; line-height: 18px; color: var(--faint) }
.sl-totals dd { font-size: 18px; line-height: 24px; font-weight: 500 }
.sl-totals small { display: block }
.sl-table { width: 100%; border-collapse: collapse; font-size: 12px; line-height: 18px; font-variant-numeric: tabular-nums }
.sl-table :is(th, td) { padding: 5px 0; text-align: right; font-weight: 400 }
.sl-table thead { color: var(--faint) }
.sl-table tbody tr { border-top: 1px solid var(--line) }
.sl-table th:first-child { text-align: left }
.sl-table i { display: inline-block; width: 8px; height: 8px; margin-right: 6px; border-radius: 2px }
.sl-chart { width: 100% }
.sl-chart line { stroke: var(--line) }
.sl-chart text { font-size: 10px; fill: var(--faint) }

.sl-audit { margin-bottom: -13px; font-size: 12px; line-height: 18px }
.sl-audit > li { padding: 7px 0; border-top: 1px solid var(--line) }
.sl-target { flex: 1 1 200px; font-size: 13px }
.sl-target, .sl-results p:last-child { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 3; overflow: hidden }

.sl-timeline { display: grid; gap: 6px; font-size: 12px }
.sl-track { display: flex; height: 5px; border-radius: 4px; background: var(--wash) }
.sl-track i { min-width: 4px; border-radius: 4px; background: var(--tone) }
.sl-results li { margin-bottom: 12px }
.sl-results p:last-child { font-size: 13px; line-height: 20px; color: var(--soft) }

/* On a phone the host's side list would leave us 106 px, so while this page is open the list goes on top. */
@media (width < 560px) {
  [role=dialog]:has(.sl-page) { flex-direction: column; max-width: calc(100vw - 16px) }
  [role=dialog]:has(.sl-page) > * { min-height: 0 }
  [role=dialog]:has(.sl-page) > nav { width: auto; padding-top: 12px; overflow-x: auto }
  [role=dialog]:has(.sl-page) > nav > * { flex-direction: row; width: max-content }
  [role=dialog]:has(.sl-page) > nav > :not(:has(button)) { display: none }
}
@container (width < 420px) {
  .sl-card, .sl-backend { padding-inline: 10px }
  .sl-totals { grid-template-columns: repeat(2, minmax(0, 1fr)) }
  .sl-totals .sl-card:nth-child(n + 5) { grid-column: auto }
  .sl-tabs { justify-content: space-between; column-gap: 6px; font-size: 13px }
  .sl-page .sl-key input { flex-basis: 100% }
  .sl-option { flex-wrap: wrap; gap: 4px 8px }
  .sl-option > div { flex: 1 1 150px }
  .sl-chart text { font-size: 15px }
  .sl-table thead { display: none }
  .sl-table tr { display: flex; flex-wrap: wrap; gap: 0 12px; padding: 5px 0 }
  .sl-table :is(th, td) { padding: 0 }
  .sl-table th { width: 100% }
  .sl-table td::before { content: attr(data-head) " "; color: var(--faint) }
}
`
