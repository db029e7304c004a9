// Every colour is one of the shell's, so light and dark follow it. A tone sets `--tone` for whatever draws with it.
export const styles = `
.sl-page {
  --text: var(--dsw-alias-label-primary);
  --soft: var(--dsw-alias-label-secondary);
  --faint: var(--dsw-alias-label-tertiary);
  --line: var(--dsw-alias-border-l2);
  --wash: var(--dsw-alias-interactive-bg-hover);
  --accent: var(--dsw-alias-state-business-primary, var(--dsw-alias-brand-primary));
  color: var(--text); font-size: 14px; line-height: 22px; max-width: 720px;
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
.sl-page :is(h2, h3) small { margin-left: 8px }
.sl-page a { color: var(--accent); text-decoration: none }
.sl-page a:hover { text-decoration: underline }
.sl-page button { cursor: pointer; flex: none }
.sl-page :focus-visible { outline: 2px solid var(--accent); outline-offset: 1px }
.sl-page :is(button, input):is(:disabled, [aria-disabled=true]) { opacity: .4; cursor: default }
.sl-page :is(input, select) { flex: 1; min-width: 0; height: 32px; padding: 0 10px; border: 1px solid var(--line); border-radius: 8px; font-size: 13px; background: var(--dsw-alias-bg-layer-2) }
.sl-page :is(input, select):focus-visible { outline-offset: -1px }
.sl-page input::placeholder { color: var(--faint) }
.sl-page input[aria-invalid=true] { border-color: var(--dsw-alias-state-error-primary); outline-color: var(--dsw-alias-state-error-primary) }

.sl-line { display: flex; align-items: center; gap: 8px }
.sl-spacer { flex: 1 }
.sl-footer { position: sticky; bottom: -24px; margin-bottom: -24px; padding: 10px 0 14px; border-top: 1px solid var(--line); background: var(--dsw-alias-bg-layer-2) }
.sl-card, .sl-backend { border: 1px solid var(--line); border-radius: 12px; padding: 10px 14px }
.sl-hint, .sl-facts, .sl-trouble { font-size: 12px; line-height: 18px; overflow-wrap: anywhere }
.sl-hint { color: var(--faint) }
.sl-hint a { white-space: nowrap }
.sl-facts { color: var(--soft) }
.sl-trouble, .sl-badge { color: color-mix(in srgb, var(--tone) 70%, var(--text)) }
.sl-number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
.sl-empty { padding: 36px 48px; text-align: center; font-size: 13px; color: var(--faint) }
.sl-summary { color: var(--soft); font-size: 13px }
.sl-summary::before { content: ""; display: inline-block; width: 8px; height: 8px; margin-right: 8px; border-radius: 50%; background: var(--tone) }
.sl-badge { display: inline-block; padding: 0 7px; border-radius: 9px; font-size: 11px; line-height: 18px; white-space: nowrap; background: color-mix(in srgb, var(--tone) 13%, transparent) }
.sl-notice { padding: 8px 12px; border-radius: 8px; font-size: 13px; line-height: 20px; overflow-wrap: anywhere; background: color-mix(in srgb, var(--tone) 11%, transparent) }
.sl-notice p { font-size: 12px; line-height: 18px; margin-top: 2px; color: var(--soft); white-space: pre-line }
.sl-notice button { display: block; margin-top: 6px }

.sl-button { height: 32px; padding: 0 14px; border: 1px solid var(--line); border-radius: 16px; font-size: 13px; white-space: nowrap }
.sl-button:hover, .sl-icon:hover { background: var(--wash) }
.sl-button:is([aria-pressed=true], [aria-expanded=true]) { background: var(--wash); border-color: var(--faint) }
.sl-small { height: 26px; padding: 0 10px; font-size: 12px }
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

.sl-tabs { display: flex; gap: 22px; border-bottom: 1px solid var(--line) }
.sl-tabs button { padding: 4px 0 6px; margin-bottom: -1px; border-bottom: 2px solid transparent; color: var(--faint) }
.sl-tabs button:hover, .sl-tabs [aria-selected=true] { color: var(--text) }
.sl-tabs [aria-selected=true] { border-color: var(--text) }

.sl-backends { display: flex; flex-direction: column; gap: 6px }
.sl-backends h3 { margin: 0 }
.sl-backends h3:not(:first-child) { margin-top: 8px }
.sl-backend { padding: 8px 14px }
.sl-backend-head { display: flex; align-items: center; gap: 8px; min-height: 26px }
.sl-backend-head .sl-button { margin-left: 4px }
.sl-backend > .sl-facts { margin-top: 3px }
.sl-place { width: 12px; font-size: 12px; color: var(--faint) }
.sl-backend:has(.sl-place) > p { margin-left: 20px }
.sl-idle { padding-block: 6px }
.sl-idle .sl-backend-head strong { color: var(--soft); font-weight: 400 }
.sl-idle .sl-switch[aria-checked=true] { background: color-mix(in srgb, var(--accent) 40%, transparent) }
.sl-key { display: flex; flex-direction: column; gap: 8px; margin-top: 8px; padding: 10px 0 4px; border-top: 1px solid var(--line) }

.sl-rows { padding-block: 0 }
.sl-option { display: flex; align-items: center; justify-content: space-between; gap: 16px; padding: 7px 0; font-size: 13px }
.sl-option :is(input, select, button) { scroll-margin-bottom: 72px }
.sl-option + .sl-option { border-top: 1px solid var(--line) }
.sl-option :is(input, select) { flex: 0 0 96px; text-align: right }
.sl-option select { flex-basis: 164px; text-align: left }

.sl-totals { display: grid; grid-template-columns: 4fr 4fr 5fr 5fr; gap: 8px }
.sl-totals .sl-card { padding-inline: 12px }
.sl-totals dt { font-size: 12px; line-height: 18px; color: var(--faint) }
.sl-totals dd { font-size: 18px; line-height: 26px; font-weight: 500; white-space: nowrap }
.sl-chart { width: 100% }
.sl-chart line { stroke: var(--line) }
.sl-chart text { font-size: 10px; fill: var(--faint) }
.sl-legend { display: flex; flex-wrap: wrap; gap: 0 14px; font-size: 12px }
.sl-legend i { display: inline-block; width: 8px; height: 8px; margin-right: 5px; border-radius: 2px }
.sl-legend span { color: var(--faint) }

.sl-audit { width: 100%; margin-bottom: -13px; table-layout: fixed; border-collapse: collapse; font-size: 12px; line-height: 18px }
.sl-audit :is(th, td) { padding: 6px 8px 6px 0; vertical-align: top; border-bottom: 1px solid var(--line) }
.sl-audit :is(th, td):last-child { padding-right: 0 }
.sl-audit th { text-align: left; font-weight: 400; color: var(--faint) }
.sl-column-time { width: 68px }
.sl-column-result { width: 100px }
.sl-audit :is(.sl-column-took, .sl-column-cost) { width: 64px; text-align: right }
.sl-target { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; font-size: 13px }

.sl-timeline li { display: grid; grid-template-columns: 72px 1fr 76px 48px; align-items: center; gap: 10px; font-size: 12px }
.sl-track { display: flex; height: 8px; border-radius: 4px; background: var(--wash) }
.sl-track i { min-width: 4px; border-radius: 4px; background: var(--tone) }
.sl-results li { margin-bottom: 12px; overflow-wrap: anywhere }
.sl-results p:last-child { font-size: 13px; line-height: 20px; color: var(--soft); display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 3; overflow: hidden }
`
