:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/support/search').
:- use_module('../../../prolog/cellogic/wrangle/grid').
:- use_module('../../../prolog/cellogic/wrangle/learn').
:- use_module('../../../prolog/cellogic/wrangle/tidiness').

:- begin_tests(tidiness).

% A sheet is written as lines of cells between bars.
sheet(Lines, Table) :- findall(Texts, ( member(Line, Lines), split_string(Line, "|", "", Texts) ), Grid), texts_table(Grid, Table).

lines(Program, Table, Lines) :-
    run_steps(Program, Table, table(_, Rows)),
    findall(Line, ( member(Row, Rows), maplist(cell_text, Row, Texts), atomic_list_concat(Texts, '|', Atom), atom_string(Atom, Line) ), Lines).

unguided(Lines, Tidy) :- sheet(Lines, Table), learn_wrangle(Table, none, [], learned(_, Program, _)), lines(Program, Table, Tidy).

tidy(plain, ["Item|Qty|Price", "bolt|4|1.5", "nut|9|0.25", "vise|1|35.5"]).
tidy(commas, ["Employee|Home|Hired", "Moss, Ann|Reno, NV|May 3, 2020", "Reed, Bo|Waco, TX|June 9, 2021", "Shaw, Cy|Salem, OR|May 1, 2019"]).
tidy(addresses, ["Order|Ship to", "1|4 Elm St, Apt 2, Reno, NV 89501", "2|18 Oak Rd, Waco, TX 76701", "3|7 Ash Ln, Salem, OR 97301"]).
tidy(companies, ["Vendor|Due", "Moss Tools, Inc.|40", "Reed Foods|12", "Shaw Paper, LLC|9", "Tate Mills|31"]).
tidy(optional, ["Name|Nickname|Age", "Ann|Annie|31", "Bo||45", "Cy||28", "Dee|D|50"]).
tidy(titles, ["Title|Name|Age", "Dr|Ann|31", "|Bo|45", "Dr|Cy|28", "|Dee|50", "Dr|Eli|33"]).
tidy(one_missing_id, ["Invoice|Customer|Amount", "A-1|Moss|31", "|Reed|45", "A-3|Shaw|28"]).
tidy(features, ["x1|x2|x3|x4|label", "0.1|0.4|0.3|0.2|a", "0.3|0.2|0.6|0.1|b", "0.5|0.1|0.2|0.4|a", "0.2|0.6|0.1|0.3|b"]).
tidy(measures, ["Box|Length|Width|Height", "A|12|14|11", "B|21|17|13", "C|15|19|18"]).
tidy(long, ["Month|Sales", "Jan|12", "Feb|15", "Mar|11", "Jan|14", "Feb|18", "Mar|19"]).
tidy(sparse_record, ["Task|Owner|Due", "Paint|Ann|May", "Sand||", "Oil|Bo|June"]).

test(left_alone, [forall(tidy(_, Lines)), Program == [set_header(1)]]) :-
    sheet(Lines, Table),
    learn_wrangle(Table, none, [], learned(_, Program, _)).

test(no_header_is_made_of_a_record, Tidy == Lines) :-
    Lines = ["bolt|4|1.5", "nut|9|0.25", "vise|1|35.5"],
    unguided(Lines, Tidy).

messy(like_columns, ["Land|2019|2020", "Peru|1.5|2.5", "Chad|3.5|1.25"], "Peru|2019|1.5", 4).
messy(like_columns, ["Shop|Q1 2020|Q2 2020|Q1 2021|Q2 2021", "A|15|25|12|19", "B|35|11|17|23"], "A|Q1 2020|15", 8).
messy(like_columns, ["Land|2019|2020|2021|2022 (est.)", "Peru|15|25|12|19", "Chad|35|11|17|23"], "Peru|2019|15", 8).
messy(grouped_columns, ["Id|qty_1|cost_1|qty_2|cost_2", "A|3|1.5|4|2.5", "B|5|0.5|9|7.5"], "A|1|3|1.5", 4).
messy(variables_in_rows, ["Name|Ann|Bo|Cy", "Age|31|45|28", "City|Oslo|Rome|Bern"], "Ann|31|Oslo", 3).
messy(lists_in_cells, ["Id|Tags", "1|red;blue", "2|green", "3|blue;green;red", "4|red"], "1|red", 7).
messy(lists_in_cells, ["Id|Names|Ages", "1|Ann,Bo|31,45", "2|Cy|28", "3|Dee,Eli,Fay|20,21,22"], "1|Ann|31", 6).
messy(ditto_gaps, ["Land|City|Shops", "Peru|Lima|4", "|Cusco|9", "Chad|Sarh|2", "|Mao|5"], "Peru|Lima|4", 4).
messy(lone_cells, ["Item|Qty|Price", "Fruit", "fig|4|1.5", "pear|9|2.5", "Roots", "beet|2|0.5"], "Fruit|fig|4|1.5", 3).
messy(names_beside_values, ["Name|Ann", "Age|31", "Name|Bo", "Age|45", "Name|Cy", "Age|28"], "Ann|31", 3).
messy(unnamed_columns, ["Stock list", "", "Item|Qty|Price", "bolt|4|1.5", "nut|9|0.25"], "bolt|4|1.5", 2).

test(found_by_name, [forall(messy(Name, Lines, _, _)), true(Weight > 1)]) :-
    sheet(Lines, Table),
    findings(Table, none, Findings),
    memberchk(finding(Name, Weight, _), Findings).

test(put_right, [forall(messy(_, Lines, First, Count)), Got-Height == First-Count]) :-
    unguided(Lines, Tidy),
    Tidy = [Got|_],
    length(Tidy, Height).

test(tidy_scores_nothing, true(Mess =:= 0)) :-
    tidy(plain, Lines), sheet(Lines, Table),
    run_steps([set_header(1)], Table, Headed),
    untidiness(Headed, Mess).

test(a_gap_far_down_is_seen, Last == "g150|b|302") :-
    findall(Line, ( between(1, 300, N), ( N > 150, N < 153 -> Label = "" ; format(string(Label), "g~d", [N]) ),
                    Value is 2*N, format(string(Line), "~w|b|~d", [Label, Value]) ), Lines),
    unguided(["Group|Kind|Size"|Lines], Tidy),
    nth1(151, Tidy, Last).

test(runners_up_are_other_tables_and_include_the_sheet_itself) :-
    sheet(["Land|2019|2020|2021", "Peru|1.5|2.5|4", "Chad|3.5|1.25|2"], Table),
    learn_wrangle(Table, none, [], learned(_, Program, RunnersUp)),
    assertion(memberchk(_-[set_header(1)], RunnersUp)),
    findall(Sorted, ( member(_-Steps, [0-Program|RunnersUp]), lines(Steps, Table, Lines), msort(Lines, Sorted) ), Tables),
    assertion(is_set(Tables)).

test(an_answer_comes_early_when_time_is_short, First == [set_header(1)]) :-
    sheet(["Land|2019|2020", "Peru|1.5|2.5", "Chad|3.5|1.25"], Table),
    Heard = heard(none),
    supervised(0.5, first_answer(Heard), learn_wrangle(Table, none, [], _)),
    Heard = heard(learned(_, First, _)).

first_answer(Heard, Answer) :- ( Heard = heard(none) -> nb_setarg(1, Heard, Answer) ; true ).

test(only_the_stray_color_is_blamed) :-
    findall(Line, ( between(1, 30, N), Qty is N*N, format(string(Line), "item ~d|~d|shelf ~d", [N, Qty, N]) ), Lines),
    sheet(["Item|Qty|Place"|Lines], Table),
    maplist(maplist(source_id(0)), [[2-1, 2-2, 2-3], [3-1, 17-2, 30-3], [4-1, 4-2, 4-3]], Colors),
    catch(learn_wrangle(Table, colors(Colors), [], _), error(cellogic(conflict, Message), _), true),
    assertion(sub_string(Message, _, _, 0, ": 2.")).

:- end_tests(tidiness).
