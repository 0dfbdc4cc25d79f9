// The sheet: AG Grid, fed by windows of rows, with painting, typing and the keyboard on top.
import * as AgGrid from "nicegui-aggrid";

const LAST_ROW = 1048576;
const LAST_COLUMN = 16384;
const EDGE = 26; // pixels
const LONGEST_PASTE = 150000; // characters, which the socket takes in one message however they are escaped
const MODULES = ["InfiniteRowModel", "TextEditor", "CellStyle", "RowApi", "RenderApi", "ScrollApi"];
const THEME = AgGrid.themeBalham.withParams({
  fontFamily: "inherit",
  fontSize: 13,
  dataFontSize: 13,
  columnBorder: { color: "#e3e7ec" },
  rowBorder: { color: "#e3e7ec" },
  headerColumnBorder: { color: "#d5dae1" },
  headerColumnBorderHeight: "100%",
  headerBackgroundColor: "#f3f5f8",
  oddRowBackgroundColor: "#fff",
  cellHorizontalPadding: 0,
  wrapperBorder: false,
});

const letters = (column) => (column ? letters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26)) : "");

// Text only ever goes in through textContent.
function span(className, text = "") {
  return Object.assign(document.createElement("span"), { className, textContent: text });
}

function drawCell({ data, colDef }) {
  const cell = data?.[colDef.colId];
  if (!cell) return "";
  const face = span(["face", ...["number", "filled", "header", "dark"].filter((look) => cell[look])].join(" "));
  if (cell.color) face.style.background = cell.color;
  if (cell.formula) face.append(span("formula", "ƒ"));
  face.append(span("text", cell.shown ?? cell.text));
  if (cell.doubt) face.append(Object.assign(span("doubt", "?"), { title: cell.doubt, role: "img", ariaLabel: cell.doubt }));
  if (cell.shape) face.append(Object.assign(span("shape", cell.shape), { role: "img", ariaLabel: cell.name }));
  return face;
}

// Plain text runs on into an empty neighbor, as in a spreadsheet.
const spills = (cell, next) => !!cell && !next && !cell.number && !cell.color && !cell.doubt;

export default {
  template: `
    <div class="sheet" :class="{ brushing: brush }" :style="{ '--brush': brush && brush !== 'erase' ? brush : '#8a94a3' }">
      <div class="cell-bar" :class="{ doubtful: cell.doubt }" aria-live="polite">
        <input class="cell-name" aria-label="Go to cell" :value="name" @focus="$event.target.select()"
               @keydown.enter.prevent="goToName($event.target.value)">
        <span class="cell-text">{{ cell.formula || cell.text }}</span>
        <span v-if="cell.doubt" class="cell-doubt">{{ cell.doubt }}</span>
      </div>
      <div ref="grid" class="grid" :aria-busy="isLoading" @mousedown.capture="press" @mouseover="drag" @keydown.capture="key"></div>
    </div>`,
  props: { url: String, file: String, sheet: String, rows: Number, widths: Array, version: Number, brush: String, colors: Array },
  data: () => ({ name: "A1", cell: {}, isLoading: true }),

  mounted() {
    this.anchor = this.head = { row: 1, column: 1 };
    this.held = [];
    AgGrid.ModuleRegistry.registerModules(MODULES.map((name) => AgGrid[`${name}Module`]));
    this.build();
    document.addEventListener("mouseup", this.release);
    document.addEventListener("copy", this.copy);
    document.addEventListener("paste", this.paste);
  },
  unmounted() {
    document.removeEventListener("copy", this.copy);
    document.removeEventListener("paste", this.paste);
    document.removeEventListener("mouseup", this.release);
    this.api.destroy();
  },
  watch: {
    version() {
      if (this.built !== this.sheet || this.builtFile !== this.file) return this.build();
      this.whenNotEditing(() => {
        if (this.drawnWidths !== String(this.widths)) this.api.setGridOption("columnDefs", this.columns());
        this.api.setRowCount(this.rows, true);
        this.api.refreshInfiniteCache();
      });
    },
  },

  methods: {
    build() {
      this.api?.destroy();
      this.isLoading = true;
      this.built = this.sheet;
      this.builtFile = this.file;
      this.held = [];
      this.anchor = this.head = { row: 1, column: 1 };
      this.api = AgGrid.createGrid(this.$refs.grid, {
        theme: THEME,
        rowHeight: 26,
        headerHeight: 26,
        columnDefs: this.columns(),
        defaultColDef: { sortable: false, suppressMovable: true, cellDataType: false },
        rowModelType: "infinite",
        cacheBlockSize: this.widths.length > 200 ? 25 : 100,
        maxBlocksInCache: 5,
        blockLoadDebounceMillis: 20,
        infiniteInitialRowCount: this.rows,
        datasource: { getRows: this.fetchRows },
        rowBuffer: 5,
        animateRows: false,
        suppressRowHoverHighlight: true,
        enterNavigatesVerticallyAfterEdit: true,
        stopEditingWhenCellsLoseFocus: true,
        onCellFocused: this.followFocus,
        onCellEditingStopped: () => setTimeout(() => this.held.splice(0).forEach(this.whenNotEditing)),
      });
    },
    columns() {
      this.drawnWidths = String(this.widths);
      const numbers = {
        colId: "0",
        headerName: "",
        valueGetter: ({ node }) => node.rowIndex + 1,
        width: 26 + 8 * String(this.rows).length,
        pinned: "left",
        cellClass: "row-number",
        suppressNavigable: true,
        resizable: false,
      };
      const columns = this.widths.map((width, index) => ({
        colId: String(index + 1),
        headerName: letters(index + 1),
        width,
        editable: ({ data }) => !!data,
        cellEditor: "agTextCellEditor",
        valueGetter: ({ data }) => data?.[index + 1]?.text ?? "",
        valueSetter: (change) => this.enter(change, index + 1),
        cellRenderer: drawCell,
        cellClassRules: {
          chosen: ({ node }) => this.isChosen(node.rowIndex + 1, index + 1),
          spills: ({ data }) => spills(data?.[index + 1], data?.[index + 2]),
        },
      }));
      return [numbers, ...columns];
    },
    async fetchRows({ startRow, endRow, successCallback, failCallback }) {
      const api = this.api;
      const query = new URLSearchParams({ sheet: this.built, top: startRow + 1, count: endRow - startRow });
      const response = await fetch(`${this.url}?${query}`).catch(() => null);
      const rows = response?.ok && (await response.json());
      if (api !== this.api) return;
      if (!rows) return failCallback();
      this.whenNotEditing(() => {
        successCallback(rows, this.rows);
        this.isLoading = false;
        this.describe();
      });
    },
    // New rows would close the editor, and lose what is being typed.
    whenNotEditing(action) {
      if (this.api.getEditingCells().length) this.held.push(action);
      else action();
    },
    enter({ data, node, newValue }, column) {
      const text = newValue ?? "";
      data[column] = { ...data[column], text, shown: undefined, filled: false };
      this.$emit("entry", { sheet: this.built, row: node.rowIndex + 1, column, text });
      return true;
    },

    // A row or a column of 0 stands for all of them.
    area() {
      const ends = (one, other, last) => (one && other ? [Math.min(one, other), Math.max(one, other)] : [1, last]);
      const [top, bottom] = ends(this.anchor.row, this.head.row, LAST_ROW);
      const [left, right] = ends(this.anchor.column, this.head.column, LAST_COLUMN);
      return { top, left, bottom, right };
    },
    isChosen(row, column) {
      const { top, left, bottom, right } = this.area();
      const isShown = this.isDragging || top < bottom || left < right;
      return isShown && top <= row && row <= bottom && left <= column && column <= right;
    },
    choose(head, anchor = head) {
      Object.assign(this, { head, anchor });
      this.api.refreshCells();
      this.describe();
    },
    describe() {
      const { row, column } = this.anchor;
      const name = (place) => letters(place.column) + (place.row || "");
      const isOne = row && column && name(this.anchor) === name(this.head);
      this.name = isOne ? name(this.anchor) : `${name(this.anchor)}:${name(this.head)}`;
      this.cell = { ...(isOne && this.api.getDisplayedRowAtIndex(row - 1)?.data?.[column]) };
    },
    // The grid tells of a move only later, so a quick next key has to ask for it.
    followFocus() {
      const cell = this.api.getFocusedCell();
      const place = cell && { row: cell.rowIndex + 1, column: Number(cell.column.getColId()) };
      const isNew = place?.row !== this.focus?.row || place?.column !== this.focus?.column;
      this.focus = place;
      if (place?.column && isNew && !this.isDragging) this.choose(place);
    },
    placeOf(target) {
      const column = target.closest("[col-id]")?.getAttribute("col-id");
      const row = Number(target.closest(".ag-row")?.getAttribute("row-index") ?? -1) + 1;
      return column && (row || column !== "0") ? { row, column: Number(column) } : null;
    },
    reveal({ row, column }) {
      if (row) this.api.ensureIndexVisible(Math.min(row, this.rows) - 1);
      if (column) this.api.ensureColumnVisible(String(Math.min(column, this.widths.length)));
    },

    press(event) {
      const place = this.placeOf(event.target);
      if (event.button || !place || event.target.closest("input, .ag-header-cell-resize")) return;
      this.isDragging = true;
      this.paintsOnRelease = !event.target.closest(".doubt");
      this.choose(place, event.shiftKey ? this.anchor : place);
    },
    drag(event) {
      const place = this.isDragging && this.placeOf(event.target);
      if (!place) return;
      const { row, column } = this.anchor;
      const head = { row: row && (place.row || this.head.row), column: column && (place.column || this.head.column) };
      // Only at an edge, since scrolling brings another cell under the pointer, which scrolls again.
      const box = this.$refs.grid.getBoundingClientRect();
      const beyond = (line, at, start, end) => line && (at < start ? Math.max(1, line - 1) : at > end ? line + 1 : 0);
      this.reveal({
        row: beyond(head.row, event.clientY, box.top + 2 * EDGE, box.bottom - 1.5 * EDGE),
        column: beyond(head.column, event.clientX, box.left + 2.5 * EDGE, box.right - 1.5 * EDGE),
      });
      this.choose(head, this.anchor);
    },
    release() {
      if (!this.isDragging) return;
      this.followFocus();
      if (this.brush && this.paintsOnRelease) this.paint(this.brush);
      this.isDragging = false;
      this.api.refreshCells();
    },
    paint(color) {
      this.$emit("stroke", { sheet: this.built, color: color === "erase" ? "" : color, ...this.area() });
      this.choose(this.anchor.row && this.anchor.column ? this.anchor : { row: this.anchor.row || 1, column: this.anchor.column || 1 });
    },
    paintRange(color) {
      if (this.isRange()) this.paint(color);
    },
    isRange() {
      const { top, left, bottom, right } = this.area();
      return top < bottom || left < right;
    },

    // With no editor open, the browser gives these events to the document and not to the cell.
    hasKeys() {
      return this.$refs.grid.contains(document.activeElement) && !document.activeElement.closest("input");
    },
    paste(event) {
      const text = event.clipboardData.getData("text/plain");
      if (!this.hasKeys() || !text) return;
      event.preventDefault();
      this.followFocus();
      if (text.length > LONGEST_PASTE) this.$emit("refusal", "That is too much to paste. Open it as a file.");
      else this.$emit("block", { sheet: this.built, text, ...this.area() });
    },
    copy(event) {
      if (!this.hasKeys()) return;
      event.preventDefault();
      const { top, left, bottom, right } = this.area();
      const quoted = (text = "") => (/[\t\n\r]|^"/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
      const columns = Array.from({ length: Math.min(right, this.widths.length) - left + 1 }, (_, n) => left + n);
      const lines = [];
      for (let row = top; row <= Math.min(bottom, this.rows); row++) {
        const cells = this.api.getDisplayedRowAtIndex(row - 1)?.data;
        if (!cells) return this.$emit("refusal", "That is too much to copy. Download the workbook.");
        lines.push(columns.map((column) => quoted(cells[column]?.text)).join("\t"));
      }
      const text = lines.join("\n");
      event.clipboardData.setData("text/plain", bottom === LAST_ROW || right === LAST_COLUMN ? text.replace(/[\t\n]+$/, "") : text);
    },

    key(event) {
      if (event.target.closest("input") || !this.handle(event)) return;
      event.preventDefault();
      event.stopPropagation();
    },
    handle({ key, code, shiftKey, altKey, ctrlKey, metaKey }) {
      const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[key];
      const color = ["erase", ...this.colors][code.match(/^Digit(\d)$/)?.[1]];
      this.followFocus();
      const { row, column } = this.head;
      if (step && shiftKey) {
        const within = (line, by, last) => line && Math.min(last, Math.max(1, line + by));
        this.choose({ row: within(row, step[0], this.rows), column: within(column, step[1], this.widths.length) }, this.anchor);
        this.reveal(this.head);
      } else if (altKey && !ctrlKey && color) this.paint(color);
      else if (key === " " && shiftKey) this.choose({ row, column: 0 }, { ...this.anchor, column: 0 });
      else if (key === " " && ctrlKey) this.choose({ row: 0, column }, { ...this.anchor, row: 0 });
      else if (key === " ") this.paint(this.brush || this.colors[0]);
      else if (key === "Enter" && (ctrlKey || metaKey)) this.$emit("accept");
      else if (["Delete", "Backspace"].includes(key) && this.isRange()) this.$emit("block", { sheet: this.built, text: "", ...this.area() });
      else if (key === "Tab") this.leave(shiftKey);
      else return false;
      return true;
    },
    // Tab would otherwise walk through every cell of the sheet.
    leave(backwards) {
      const next = backwards ? this.$el.querySelector(".cell-name") : document.querySelector(".sheet-tabs button");
      next.focus();
    },

    goToName(name) {
      const [, column, row] = name.trim().toUpperCase().match(/^([A-Z]{1,3})(\d+)/) ?? [];
      if (row) this.goTo(Number(row), [...column].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0));
    },
    async goTo(row, column) {
      await this.$nextTick(); // the sheet may be changing
      const place = { row: Math.max(1, Math.min(row, this.rows)), column: Math.min(column, this.widths.length) };
      this.api.ensureIndexVisible(place.row - 1, "middle");
      this.reveal(place);
      this.api.setFocusedCell(place.row - 1, String(place.column));
      this.followFocus();
      this.choose(place);
    },
  },
};
