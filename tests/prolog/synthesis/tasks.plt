:- module(test_synthesis_tasks, []).
:- encoding(utf8).
:- use_module(library(plunit)).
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

:- begin_tests(synthesis_tasks).

test(learned, [forall(task(_, Given, Rest)), Got == Wanted]) :- filled_rows(Given, Rest, Got, Wanted).

:- end_tests(synthesis_tasks).
