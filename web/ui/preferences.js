// The switches for language and theme. Both follow the browser until they are used.

import { useListener } from "../hooks.js";
import { switchLanguage, t } from "../language.js";
import { html, useLayoutEffect, useState } from "../vendor/htm-preact.js";
import { IconButton } from "./controls.js";

const STORED = "daybit.theme";
const systemDark = matchMedia("(prefers-color-scheme: dark)");

export function usePreferences() {
  const [, setChanges] = useState(0);
  const redraw = () => setChanges((count) => count + 1);
  useListener(systemDark, "change", redraw);
  const system = systemDark.matches ? "dark" : "light";
  const theme = localStorage.getItem(STORED) ?? system;
  const other = theme === "dark" ? "light" : "dark";
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);

  function onTheme() {
    if (other === system) localStorage.removeItem(STORED);
    else localStorage.setItem(STORED, other);
    redraw();
  }
  function onLanguage() {
    switchLanguage();
    redraw();
  }
  const switches = html`
    <button type="button" class="quiet" onClick=${onLanguage}>${t("otherLanguage")}</button>
    <${IconButton} icon=${other} label=${t(`theme.${other}`)} onClick=${onTheme} />`;
  return { isDark: theme === "dark", switches };
}
