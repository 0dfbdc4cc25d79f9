:- module(test_synthesis_tasks, []).
:- encoding(utf8).
:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/synthesis/learn').
:- use_module(filling).

% task(Name, Examples, Rows): a bar separates columns, and `none` is a row that stays empty.
task(map_in_a_frame, ["T1|ann@x.org;bob@y.com"-"T1 (ann, bob)", "T2|cy@z.net;di@x.org;ed@q.io"-"T2 (cy, di, ed)"],
     ["T3|fay@k.de"-"T3 (fay)"]).
task(filter_in_a_frame, ["A|x1 foo y2 bar"-"A: x1 y2", "B|baz z3 k9 m4"-"B: z3 k9 m4"], ["C|no p5 yes"-"C: p5"]).
task(choice_in_a_frame, ["Lee|F"-"Ms. Lee", "Fox|M"-"Mr. Fox", "Orr|M"-"Mr. Orr", "Poe|F"-"Ms. Poe"], ["Ray|M"-"Mr. Ray"]).
task(blank_takes_its_comma, ["2 Elm Rd|Apt 4|Waco"-"2 Elm Rd, Apt 4, Waco"],
     ["3 Fir Ln||Erie"-"3 Fir Ln, Erie", "4 Ash St|Fl 2|"-"4 Ash St, Fl 2"]).
task(label_is_needed, ["Room 12"-"12", "Floor 3, Room 401"-"401"], ["Room 7 (2 beds)"-"7", "Floor 9"-none]).
task(sign_is_needed, ["15% off"-"15", "Buy 2, save 20%"-"20"], ["7.5% on 3 items"-"7.5", "2 for 1"-none]).
task(remark_is_not_padded, ["501"-"00501", "2134"-"02134"], ["98052"-"98052", "n/a"-none]).
task(case_is_kept, ["x ab"-"ab", "y cd"-"cd"], ["z Ef"-"Ef", "w gh"-"gh"]).
task(lakhs, ["52345678"-"5,23,45,678", "2500"-"2,500"], ["-745632"-"-7,45,632", "12"-"12"]).
task(credits, ["125.50 CR"-"-125.50", "30.25 DR"-"30.25"], ["1,200.75 CR"-"-1200.75", "void"-none]).
task(company, ["Acme Inc."-"Acme", "Big Blue LLC"-"Big Blue"], ["Foo Co., Ltd"-"Foo", "Plain Name"-"Plain Name"]).
task(login, ["Rosa Quintana"-"roqu"], ["Omar J. Haddad"-"omha"]).
task(country_at_the_end, ["12 Rue Haute, France"-"FR"], ["4 Via Roma, Italy"-"IT", "Korea, South"-"KR"]).
task(unit_columns, ["1500|mg|g"-"1.5"], ["3|l|ml"-"3000"]).
task(distant_columns, ["1|2|3|4|5|6|713|8|255"-"968", "9|8|7|6|5|4|120|2|431"-"551"], ["1|1|1|1|1|1|40|1|2"-"42"]).
task(count_in_a_column, ["abcdef|2"-"ab", "spreadsheet|6"-"spread"], ["hello|4"-"hell", "xyz|many"-none]).
task(part_in_a_column, ["a,b,c|2"-"b", "x,y,z,w|4"-"w"], ["p,q|1"-"p", "k,l,m|3"-"m", "e,f,g|1"-"e", "r,s,t,u|2"-"s", "k,l|3"-none]).
task(without_a_column, ["apple pie|apple"-"pie", "big red car|red"-"big car"], ["old town road|road"-"old town"]).
task(replaced_by_columns, ["a red hat|red|tan"-"a tan hat", "go up|go|look"-"look up"], ["x y x|x|z"-"z y z"]).
task(numbers_compared, ["3|1"-"W", "0|2"-"L", "5|4"-"W"], ["7|9"-"L", "2|0"-"W"]).
task(texts_compared, ["abc|abc"-"same", "abc|abd"-"other", "x1|x1"-"same"], ["q|z"-"other", "Foo|foo"-"same"]).
task(dates_compared, ["2021-03-01|2021-03-05"-"Late", "2021-04-10|2021-04-02"-"On time", "2020-01-01|2020-02-01"-"Late"],
     ["2022-05-05|2022-05-01"-"On time", "2022-07-01|2022-07-09"-"Late"]).
task(one_time_written_in_two_ways,
     ["2021-03-01 09:00|2021-03-05 08:00"-"Late", "2021-04-10 09:00|2021-04-02 08:00"-"On time",
      "2020-01-01 09:00|2020-02-01 08:00"-"Late", "2020-06-01 09:00|2020-06-01 09:00"-"On time"],
     ["2022-05-05 10:00|2022-05-05 10:00:00"-"On time", "2022-05-05 10:00:00|2022-05-05 10:00"-"On time"]).
task(keyword, ["Taxi trip 12 May"-"Travel", "Corner store 33"-"Other", "Paid Taxi ride"-"Travel"], ["Rent"-"Other", "Taxi"-"Travel"]).
task(floor_at_zero, ["-5"-"0", "12"-"12", "-0.5"-"0"], ["7"-"7", "-80"-"0"]).
task(cap, ["150"-"100", "42"-"42", "101"-"100"], ["99"-"99", "300"-"100"]).
task(digit_sum, ["1234"-"10", "905"-"14"], ["77"-"14", "100001"-"2"]).
task(plural, ["1"-"1 day", "5"-"5 days"], ["14"-"14 days", "1"-"1 day"]).
task(season, ["2019"-"2019/20", "1987"-"1987/88"], ["1999"-"1999/00", "2008"-"2008/09"]).
task(ordinal_is_no_constant, ["37"-"37th floor"], ["152"-"152nd floor", "8"-"8th floor", "41"-"41st floor"]).
task(ranges_listed, ["1-4"-"1,2,3,4", "5-7"-"5,6,7"], ["7-9, 12"-"7,8,9,12", "2-3"-"2,3", "1-999999999"-none]).
task(ranges_joined, ["1,2,3,7,8"-"1-3,7-8"], ["1,3,4"-"1,3-4"]).
task(next_code, ["INV-0041"-"INV-0042"], ["INV-0099"-"INV-0100", "PO-7"-"PO-8"]).
task(regrouped, ["00:1A:2B:3C:4D:5E"-"001a.2b3c.4d5e"], ["FF:EE:00:11:22:33"-"ffee.0011.2233"]).
task(every_bracket, ["a (x) b (y)"-"x, y"], ["(p) q"-"p", "m (1) n (22) o (3)"-"1, 22, 3"]).
task(no_word_is_lost, ["10115 Berlin"-"Berlin (10115)"], ["60311 Frankfurt am Main"-"Frankfurt am Main (60311)"]).
task(no_word_is_doubled, ["Bob <bob@a.com>; Sue <sue@b.org>"-"bob@a.com; sue@b.org"], ["Al K <al@c.de>"-"al@c.de"]).
task(first_words, ["one two three four five"-"one two three"], ["a b c d"-"a b c", "hi there"-"hi there"]).
task(login_is_no_constant, ["Maria Lopez|1987"-"lopezm87"], ["Jon Snow|2001"-"snowj01"]).

:- begin_tests(synthesis_tasks).

test(learned, [forall(task(_, Given, Rest)), Got == Wanted]) :- filled_rows(Given, Rest, Got, Wanted).

test(a_long_cell_is_edited_and_nothing_else, Got == Wanted) :-
    findall(Old-New,
            ( member(End, ["x", " ", ",", ",, 1,5"]),
              findall("stone, 12 blue", between(1, 40, _), Parts),
              atomic_list_concat(Parts, ',', Start), string_concat(Start, End, Old),
              split_string(Old, ",", "", Pieces), atomic_list_concat(Pieces, ';', Atom), atom_string(Atom, New) ),
            [Example|Rows]),
    filled_rows([Example], Rows, Got, Wanted).

test(a_constant_yields_to_a_close_program_and_stays_its_rival) :-
    once(learn_transform([["9"]-"7"], [["16"], ["144"]], [], learned(_, Program, Rivals, _))),
    Program \= constant(_),
    once(( member(Gap-constant("7"), Rivals), Gap < 1.25 )).

:- end_tests(synthesis_tasks).
