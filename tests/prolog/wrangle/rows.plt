:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/wrangle/grid').
:- use_module('../../../prolog/cellogic/wrangle/learn').
:- use_module('../../../prolog/cellogic/wrangle/operators/totals', [total_checks/3]).
:- use_module('../../../prolog/cellogic/wrangle/steps', [steps_result/3]).

:- begin_tests(row_operators).

% A row is written as its cells with bars between them.
sheet(Lines, Table) :- maplist([Line, Texts]>>split_string(Line, "|", "", Texts), Lines, Grid), texts_table(Grid, Table).

line(Texts, Line) :- atomic_list_concat(Texts, '|', Atom), atom_string(Atom, Line).

shown(table(Header, Rows), [Top|Lines]) :-
    maplist(column_name, Header, Names),
    maplist(maplist(cell_text), Rows, Texts),
    maplist(line, [Names|Texts], [Top|Lines]).

gives(Program, Lines, Result) :- sheet(Lines, Table), steps_result(Program, Table, Done), shown(Done, Result).

headed(Step, Lines, Result) :- gives([set_header(1), Step], Lines, Result).

learned(Lines, Clues, Program) :- sheet(Lines, Table), learn_wrangle(Table, Clues, [], learned(_, Program, _)).

colors(Places, colors(Ids)) :- maplist(maplist(source_id(0)), Places, Ids).

proposed_totals(Lines, Operator) :-
    sheet(Lines, Raw),
    steps_result([set_header(1)], Raw, Table),
    cellogic_wrangle_totals:propose(Table, none, Operator, _).

shops(["Shop|Units|Sales", "Ghent|120|341.5", "Lyon|215|120.25", "North sum|335|461.75",
       "Cork|311|92", "Graz|57|410.5", "Brno|44|18", "South sum|412|520.5", "Everything|747|982.25"]).

test(margins, R == ["Name|Age|Town", "Ann|3|Ghent", "Bo|4|Lyon"]) :-
    gives([drop_titles(gap), set_header(1), drop_repeated_headers, drop_placeholder_rows, drop_notes(lone)],
          ["Pupils", "Date:|today", "", "Name|Age|Town", "Ann|3|Ghent", "NAME|Age|Town", "N/A|-|", "Bo|4|Lyon", "", "* guessed"], R).

test(rows_by_content, R == ["a|b", "z|3"]) :-
    gives([set_header(1), drop_rows(blank_in(named("b"))), drop_rows(with(at(1), "X")), drop_rows(last(1))],
          ["a|b", "x|1", "y|", "z|3", "w|4"], R).

test(nested_totals, R == ["Shop|Units|Sales", "Ghent|120|341.5", "Lyon|215|120.25", "Cork|311|92", "Graz|57|410.5", "Brno|44|18"]) :-
    shops(Lines), once(proposed_totals(Lines, Step)), headed(Step, Lines, R).

test(a_total_that_is_off_is_dropped_and_reported, Off == [check(Id, [One, Two], 335, false)]) :-
    shops(Lines),
    once(proposed_totals(Lines, Step)),
    Later = ["Shop|Units|Sales", "Ghent|120|1.5", "Lyon|215|2", "West sum|353|3.5"],
    headed(Step, Later, [_, _, _]),
    sheet(Later, Raw),
    steps_result([set_header(1)], Raw, Table),
    total_checks(Step, Table, Checks),
    exclude([check(_, _, _, true)]>>true, Checks, Off),
    maplist(source_id(0), [4-2, 2-2, 3-2], [Id, One, Two]).

test(chance_is_no_total, forall(member(Lines, [
        ["n|v", "a|1", "b|2", "c|3", "d|4"],
        ["n|v|w", "a|0|0", "b|0|0", "c|0|0", "d|5|1"],
        ["n|v", "a|1", "b|2", "c|4", "d|8", "e|16", "f|32", "g|64", "h|128", "i|256", "j|512"],
        ["n|v", "a|512", "b|377", "Total|640"]]))) :-
    \+ proposed_totals(Lines, _).

test(rounded_parts, R = [_, _, _, _]) :-
    Lines = ["n|v|w", "a|33.3|1,210.4", "b|33.3|2,020.4", "c|33.3|(310.2)", "all|100.0|2,920.7"],
    once(proposed_totals(Lines, Step)), headed(Step, Lines, R).

test(total_column, R == ["n|a|b", "x|123|456", "y|78|911"]) :-
    Lines = ["n|a|b|both", "x|123|456|579", "y|78|911|989"],
    once(proposed_totals(Lines, Step)), headed(Step, Lines, R).

test(a_total_of_more_rows_than_the_sample) :-
    findall(Line-Value, ( between(1, 300, N), Value is 100 + N*N mod 89, format(string(Line), "shop ~d|~d", [N, Value]) ), Pairs),
    pairs_keys_values(Pairs, Rows, Values),
    sum_list(Values, Sum),
    format(string(Last), "all|~d", [Sum]),
    append(["Shop|Units"|Rows], [Last], Lines),
    learned(Lines, none, Program),
    gives(Program, Lines, [_|Rows]).

test(inner_labels_stop_at_an_outer_one, R == ["a|b|c", "x|p|1", "x|p|2", "y||3", "y|q|4"]) :-
    headed(fill_down([at(1), at(2)]), ["a|b|c", "x|p|1", "||2", "y||3", "|q|4"], R).

test(other_directions, forall(member(Step-Lines-Wanted, [
        fill_up([at(1)])-["|1", "x|2"]-["x|1", "x|2"],
        fill_around(at(1))-["|1", "x|2", "|3", "y|4"]-["x|1", "x|2", "x|3", "y|4"],
        fill_across(all_but([]))-["x|", "y|z"]-["x|x", "y|z"]]))) :-
    headed(Step, ["a|b"|Lines], ["a|b"|Wanted]).

test(two_levels_of_subtitles, R == ["section|section 2|n|v", "EU|BE|a|1", "EU|FR|b|2", "US|NY|c|3"]) :-
    headed(lift_subtitles(anywhere, 2), ["n|v", "EU", "BE", "a|1", "FR", "b|2", "US", "NY", "c|3"], R).

test(no_subtitles_left, fail) :- headed(lift_subtitles(anywhere, 1), ["n|v", "a|1"], _).

ice_cream(["Vanilla", "Florence|June|610", "|July|190", "Stockholm|June|250", "|July|650",
           "Banana", "Florence|June|170", "|July|690", "Milan|June|430", "|July|350"]).

sales(["Vanilla|Florence|610|190", "Vanilla|Stockholm|250|650", "Banana|Florence|170|690", "Banana|Milan|430|350"]).

test(ice_cream_by_the_published_steps) :-
    ice_cream(Lines), sales(Rows),
    gives([split_by_kind(at(1), alone), fill_down([at(1), at(2)]), pivot(at(3), [at(4)])], Lines, ["||June|July"|Rows]).

test(ice_cream_from_two_colors) :-
    ice_cream(Lines), sales(Rows),
    colors([[1-1, 2-1, 2-3, 3-3], [6-1, 9-1, 9-3, 10-3]], Clues),
    learned(Lines, Clues, Program),
    gives(Program, Lines, [_|Rows]).

test(missing_and_repeated_keys, R == ["Name|Tel|Tel 2|Age", "Ann|1|2|30", "Bo|||40"]) :-
    gives([pivot(at(1), [at(2)])], ["Name:|Ann", "Tel|1", "Tel|2", "Age|30", "name|Bo", "Age|40"], R).

test(records, forall(member(Step-Lines-Wanted, [
        wrap_rows(2)-["a", "1", "b", "2"]-["a|1", "b|2"],
        wrap_records(gap)-["a", "1", "", "b"]-["a|1", "b|"],
        wrap_records(begins(at(1), "No"))-["No 1", "x", "y", "No 2", "z"]-["No 1|x|y", "No 2|z|"],
        gather_values([at(1)], [at(2)])-["a|1", "b|2", "a|3"]-["a|1|3", "b|2|"]]))) :-
    gives([Step], Lines, [_|Wanted]).

test(a_record_is_cut_short, fail) :- gives([wrap_rows(2)], ["a", "1", "b"], _).

test(lists, R == ["n|v", "a|x, y", "a|z", "b|p (q, r)", "b|s", "c|"]) :-
    headed(explode([at(2)], ","), ["n|v", "a|['x, y', 'z']", "b|p (q, r), s,", "c|[]"], R).

test(lists_in_step, R == ["n|v", "a|1", "b|2"]) :- headed(explode([at(1), at(2)], ";"), ["n|v", "a; b|1; 2"], R).

test(lists_out_of_step, fail) :- headed(explode([at(1), at(2)], ";"), ["n|v", "a; b|1; 2; 3"], _).

test(a_typed_item_shows_the_separator, R == ["n|v", "a|x", "a|y", "b|z"]) :-
    Lines = ["n|v", "a|x and y", "b|z"],
    learned(Lines, rows([["a", "x"], ["a", "y"]]), Program),
    gives(Program, Lines, R).

:- end_tests(row_operators).
