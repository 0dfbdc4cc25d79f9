:- use_module('../../../prolog/cellogic/wrangle/loading').
:- use_module('../../../prolog/cellogic/wrangle/printing').
:- use_module('../../../prolog/cellogic/wrangle/grid', [source_id/3]).

typed_facts:cell(raw, 2, 2, ' Day ').
typed_facts:cell(raw, 2, 3, date(2026, 3, 1)).
typed_facts:cell(raw, 900, 2, datetime(2026, 3, 1, 9, 5, 0)).
typed_facts:color(raw, 2, 3, '#FFFF00').
typed_facts:color(raw, 3, 3, '#FF0000').

:- begin_tests(wrangle_loading).

test(a_long_gap_is_shortened, Height-First-Last == 10-["Day", "2026-03-01"]-["2026-03-01 09:05:00", ""]) :-
    raw_sheet(typed_facts, raw, Table),
    table_texts(Table, _, Rows),
    length(Rows, Height), Rows = [First|_], last(Rows, Last).

test(a_color_on_a_blank_is_no_clue, Clues == colors([[Id]])) :-
    source_id(0, 2-3, Id),
    sheet_clues(typed_facts, raw, Clues).

test(unknown_sheet, error(cellogic(bad_input, _))) :- raw_sheet(typed_facts, other, _).

test(english, Lines == ["1. Keep \"Day\", column 2 and the last column."]) :-
    steps_english([keep_columns([named("Day"), at(2), at(-1)])], Lines).
test(english_quotes_text_as_it_is, Lines == ["1. Split \"a ,b\" at the first \" , \"."]) :-
    steps_english([split_column(named("a ,b"), " , ", first)], Lines).

:- end_tests(wrangle_loading).
