:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/wrangle/grid').
:- use_module('../../../prolog/cellogic/wrangle/learn').
:- use_module('../../../prolog/cellogic/wrangle/operators').
:- use_module('../../../prolog/cellogic/wrangle/steps').

:- begin_tests(crosstabs).

% A row is written as its cells with bars between them.
line_texts(Line, Texts) :- split_string(Line, "|", "", Texts).
texts_line(Texts, Line) :- atomic_list_concat(Texts, '|', Atom), atom_string(Atom, Line).

sheet(Lines, Table) :- maplist(line_texts, Lines, Grid), texts_table(Grid, Table).

lines(table(Header, Rows), Lines) :-
    maplist(column_name, Header, Names),
    maplist(maplist(cell_text), Rows, Texts),
    maplist(texts_line, [Names|Texts], Lines).

gives(Program, Sheet, Lines) :- sheet(Sheet, Table), steps_result(Program, Table, Result), lines(Result, Lines).

learns(Sheet, Clues, Rows) :-
    sheet(Sheet, Table),
    learn_wrangle(Table, Clues, [], learned(_, Program, _)),
    forall(member(Step, Program), operator_english(Step, _)),
    gives(Program, Sheet, [_|Rows]).

colored(Sheet, Colors, Rows) :- maplist(maplist(source_id(0)), Colors, Ids), learns(Sheet, colors(Ids), Rows).
typed(Sheet, Lines, Rows) :- maplist(line_texts, Lines, Typed), learns(Sheet, rows(Typed), Rows).

test(labels_spread_forward, Names == "shop|N a|N b|S a|S b") :- gives([set_header(2)], ["|N||S|", "shop|a|b|a|b", "x|1|2|3|4"], [Names|_]).
test(labels_spread_backward, Names == "shop|N a|N b|S a|S b") :-
    gives([set_header(top, 2, backward)], ["||N||S", "shop|a|b|a|b", "x|1|2|3|4"], [Names|_]).
test(centered_labels, Names == "N a|N b|N c|S d|S e|S f|S g") :-
    gives([set_header(top, 2, centered)], ["|N|||S||", "a|b|c|d|e|f|g", "1|2|3|4|5|6|7"], [Names|_]).
test(a_span_ends_with_the_one_above, Names == "A p x|A p y|B x|B q y") :-
    gives([set_header(3)], ["A||B|", "p|||q", "x|y|x|y", "1|2|3|4"], [Names|_]).
test(labels_at_the_right_are_under_no_span, Names == "N a|N b|shop") :- gives([set_header(2)], ["N||", "a|b|shop", "1|2|x"], [Names|_]).
test(merged_labels, Lines == ["N a|N b", "1|2"]) :-
    sheet(["N|", "a|b", "1|2"], table(Header, [[North, _]|Rows])),
    steps_result([set_header(2)], table(Header, [[North, North]|Rows]), Result),
    lines(Result, Lines).
test(transposing_keeps_the_header, Rows == ["a|1", "b|2"]) :- gives([set_header(1), transpose_table], ["a|b", "1|2"], [_|Rows]).

test(an_empty_cell_makes_no_row, Lines == ["shop|month|value", "x|Jan|1", "y|Jan|2", "y|Feb|3"]) :-
    gives([set_header(1), fold_columns(all_but([named("shop")]), month)], ["Jan|shop|Feb", "1|x|", "2|y|3"], Lines).
test(a_total_is_no_month, fail) :-
    gives([set_header(1), fold_columns(all_but([named("shop")]), month)], ["shop|Jan|Feb|Total", "x|1|2|3"], _).
test(a_remark_is_no_amount, fail) :-
    gives([set_header(1), fold_columns(all_but([named("shop")]), amount)], ["shop|figs|limes|remark", "x|1|2|closed"], _).
test(key_names, [forall(member(Labels-Name, ["2020|2021"-"year", "Q1 2020|Q2 2020"-"quarter", "Mon|Tue"-"weekday", "Jan-20|Feb-20"-"month",
                                             "2020-01-05|2020-01-12"-"date", "Round 1|Round 2"-"Round", "figs|limes"-"name"]))]) :-
    gives([set_header(1), fold_columns(all_but([]))], [Labels, "1|2"], [Header|_]),
    string_concat(Name, "|value", Header).

by_year([set_header(1), fold_groups(after(mark("_", -1)), ["sales", "cost"])]).

test(ragged_and_empty_groups, Lines == ["shop_id|year|sales|cost", "x|2020|1|2", "x|2021||"]) :-
    by_year(Program),
    gives(Program, ["shop_id|sales_2020|cost_2020|sales_2021", "x|1|2|"], Lines).
test(a_lost_measure, fail) :- by_year(Program), gives(Program, ["id|sales_2020|sales_2021", "x|1|2"], _).
test(a_new_measure, fail) :-
    by_year(Program),
    gives(Program, ["id|sales_2020|cost_2020|tax_2020|sales_2021|cost_2021|tax_2021", "x|1|2|3|4|5|6"], _).
test(names_with_keys, [forall(member(Header-[A, B], ["id|a_1|b_1|a_2|b_2"-["1", "2"], "id|2020 a|2020 b|2021 a|2021 b"-["2020", "2021"],
                                                     "id|MA1|BA1|MA2|BA2"-["1", "2"], "id|S1.Typ|S1.H.Id|S2.Typ|S2.H.Id"-["S1", "S2"],
                                                     "id|a (old)|b (old)|a (new)|b (new)"-["old", "new"],
                                                     "id|Kid 1 age|Kid 1 size|Kid 2 age|Kid 2 size"-["Kid 1", "Kid 2"]]))]) :-
    maplist(texts_line, [["x", A, "11", "12"], ["x", B, "13", "14"], ["y", A, "15", "16"], ["y", B, "17", "18"]], Wanted),
    Wanted = [First, _, _, Last],
    typed([Header, "x|11|12|13|14", "y|15|16|17|18"], [First, Last], Wanted).

test(labels_below_and_to_the_right, Rows == ["A|u|N|a|1", "A|u|N|b|2", "A|u|S|a|3", "A|u|S|b|4", "A|v|N|a|5", "A|v|N|b|6", "A|v|S|a|7"]) :-
    Sheet = ["1|2|3|4|u|", "5|6|7||v|A", "a|b|a|b||", "|N||S||"],
    maplist(maplist(source_id(0)), [[1-1, 1-5, 2-6, 3-1, 4-2], [2-3, 2-5, 3-3, 4-4]], Ids),
    sheet(Sheet, Table),
    learn_wrangle(Table, colors(Ids), [], learned(_, Program, _)),
    append(Program, [keep_columns([at(2), at(1), at(3), at(4), at(5)])], Ordered),
    gives(Ordered, Sheet, [_|Rows]).
test(labels_above_and_below, Rows == ["x|figs|kg|1", "x|oil|l|2", "y|figs|kg|3", "y|oil|l|4"]) :-
    gives([set_header(1), set_header(bottom, 1, forward), fold_columns(all_but([at(1)]))], ["|figs|oil", "x|1|2", "y|3|4", "|kg|l"], [_|Rows]).
test(labels_over_gaps, Rows == ["A|u|N|a|1", "A|u|N|b|2", "A|u|S|a|3", "A|u|S|b|4", "A|v|N|a|5", "B|u|N|b|6", "B|v|S|a|7", "B|v|S|b|8"]) :-
    colored(["|||N|||S|", "||a||b|a||b", "|u|1||2|3||4", "A", "|v|5", "|u|||6", "B", "|v||||7||8"],
            [[1-4, 2-3, 3-2, 3-3, 4-1], [1-7, 2-8, 7-1, 8-2, 8-8]], Rows).
test(subtitles_under_two_levels, Rows == ["A|u|N|a|1", "A|u|N|b|2", "A|u|S|a|3", "B|u|N|a|4", "B|u|S|b|5"]) :-
    colored(["|N||S|", "|a|b|a|b", "A", "u|1|2|3", "B", "u|4|||5"], [[1-2, 2-2, 3-1, 4-1, 4-2], [1-4, 2-5, 5-1, 6-1, 6-5]], Rows).
test(subject_beside_its_grade, Rows == ["Ann|Art|1|F", "Ann|Law|3|D", "Bob|Art|2|E", "Bob|Law|4|C"]) :-
    colored(["Name|Art|Grade|Law|Grade", "Ann|1|F|3|D", "Bob|2|E|4|C"], [[1-2, 2-1, 2-2, 2-3], [1-4, 3-1, 3-4, 3-5]], Rows).
test(measures_above_keys, Rows == ["Ann|Art|1|F", "Ann|Law|3|D", "Bob|Art|2|E", "Bob|Law|4|C"]) :-
    colored(["|Score||Grade|", "Name|Art|Law|Art|Law", "Ann|1|3|F|D", "Bob|2|4|E|C"], [[2-2, 3-1, 3-2, 3-4], [2-3, 4-1, 4-3, 4-5]], Rows).

test(remarks, Rows == ["12", "1,200.5", "3", "12 - 15", "12 million", "none"]) :-
    gives([strip_remarks(at(1))], ["12 (estimate)", "1,200.5*", "3[2]", "12 - 15", "12 million", "none"], [_|Rows]).
test(a_number_typed_without_its_remark, Rows == ["x|Jan|1", "x|Feb|2", "y|Jan|3", "y|Feb|4"]) :-
    typed(["shop|Jan|Feb", "x|1|2 (late)", "y|3|4"], ["x|Feb|2"], Rows).

test(blocks_in_a_grid, Lines == ["title|Name|Mark", "Art|Ann|1", "Art|Bob|2", "Law|Cy|3", "Judo|Dee|4", "Golf|Eve|5"]) :-
    gives([stack_blocks(above(1), 1, same)],
          ["Art|||Law", "Name|Mark||Name|Mark", "Ann|1||Cy|3", "Bob|2", "", "Judo|||Golf", "Name|Mark||Name|Mark", "Dee|4||Eve|5", "", "Draft"],
          Lines).
test(blocks_match_columns_by_name, Lines == ["year|shop|a|b|c", "2020|x|1|2|", "2021|y|4|3|5"]) :-
    gives([stack_blocks(above(1), 1, same)], ["Year:|2020", "shop|a|b", "x|1|2", "Year:|2021", "shop|b|a|c", "y|3|4|5"], Lines).
test(a_block_without_its_title, fail) :- gives([stack_blocks(above(1), 1, same)], ["Art", "Name|Mark", "Ann|1", "Name|Mark", "Bob|2"], _).
test(each_block_has_its_own_labels, Rows == ["Art|x|Ann|1", "Art|x|Bob|2", "Law|x|Cy|3", "Law|x|Dee|4"]) :-
    colored(["Art|Ann|Bob", "x|1|2", "", "Law|Cy|Dee", "x|3|4"], [[1-1, 1-2, 2-1, 2-2], [4-1, 4-3, 5-1, 5-3]], Rows).
test(a_color_in_a_repeated_header, Rows == ["Art|x|Jan|1", "Art|x|Feb|2", "Law|y|Jan|3", "Law|y|Feb|4"]) :-
    colored(["Art", "|Jan|Feb", "x|1|2", "Law", "|Jan|Feb", "y|3|4"], [[1-1, 2-2, 3-1, 3-2], [4-1, 5-3, 6-1, 6-3]], Rows).

:- end_tests(crosstabs).
