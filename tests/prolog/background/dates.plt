:- module(test_dates, []).
:- encoding(utf8).
:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/background/dates').
:- use_module('../../../prolog/cellogic/background/dates/calendar').

% Runs Steps on Text. A failure gives `none`.
through(Steps, Text, Result) :- ( foldl(call, Steps, Text, Value) -> Result = Value ; Result = none ).

reads(day_first, "05/03/2021", "2021-03-05").
reads(month_first, "05/03/2021", "2021-05-03").
reads(month_first, "25/03/2021", none).
reads(mostly(month_first), "25/03/2021", "2021-03-25").
reads(mostly(day_first), "74-03-31", "1974-03-31").
reads(mostly(day_first), "31/02/21", none).
reads(unambiguous, "05/03/2021", none).
reads(unambiguous, "25/03/2021", "2021-03-25").
reads(year_first, "21.3.05", "2021-03-05").
reads(day_first, "29/02/1900", none).
reads(day_first, "31/02/2021 10:00", none).
reads(day_first, "01/02/2021 10:61", none).
reads(day_first, "pending", none).
reads(day_first, "10.11.12.13", none).
reads(day_first, "50321", "2021-03-05").
reads(day_first, "20210305", "2021-03-05").
reads(month_first, "3051999", "1999-03-05").
reads(day_first, "paid on the 3rd of March, 2021 by card", "2021-03-03").
reads(day_first, "Sept. 4 '98", "1998-09-04").
reads(day_first, "1er août 2020", "2020-08-01").
reads(day_first, "4 de octubre de 2017", "2017-10-04").
reads(day_first, "05MAR21", "2021-03-05").
reads(day_first, "Tue Jan  5 10:00:00 UTC 2021", "2021-01-05").
reads(day_first, "2020-W53-5", "2021-01-01").
reads(day_first, "2021-W53-5", none).
reads(day_first, "2020-366", "2020-12-31").
reads(day_first, "2021-366", none).
reads(day_first, "last Monday of May 2021", "2021-05-31").
reads(day_first, "Friday #5 February 2021", none).
reads(day_first, "2021-03-05 24:00", "2021-03-06").
reads(day_first, "2021年3月5日", "2021-03-05").

clock("12:05 a.m.", "00:05:00.000").
clock("7pm", "19:00:00.000").
clock("9/6/2017 22h56", "22:56:00.000").
clock("9/6/2017 17.05", "17:05:00.000").
clock("20210305T081500Z", "08:15:00.000").
clock("[10/Oct/2000:13:55:36 -0700]", "13:55:36.000").
clock("2021-03-05 08:15:07,290 INFO", "08:15:07.290").
clock("13:00 AM", none).

writes("{Weekday} the {Dth}, {MON} {YY}", "Saturday the 2nd, JAN 21").
writes("{week_year}-W{WW} {week_from_sunday} Q{quarter} {DDD}", "2020-W53 1 Q1 002").
writes("{h}:{mm}{:ss?} {a.m.} {+hh:mm}", "12:07 a.m. +05:30").
writes("{weekday fr} {D} {Month de}", "samedi 2 Januar").
writes("{serial} {unix}", "44198 1609526220").
writes("~w {nothing}", none).

moves(shift_date(1, months), "2020-01-31 10:00", "2020-02-29 10:00").
moves(shift_date(-1, years), "2020-02-29 10:00", "2019-02-28 10:00").
moves(shift_date(90, minutes), "2020-12-31 23:00", "2021-01-01 00:30").
moves(shift_date(1, workdays), "2021-03-05", "2021-03-08 00:00").
moves(shift_date(-1, workdays), "2021-03-07", "2021-03-05 00:00").
moves(shift_date(pi, days), "2021-03-07", none).
moves(end_of(quarter), "2021-05-05", "2021-06-30 00:00").
moves(end_of(year), "2021", "2021-12-31 00:00").
moves(start_of(week(monday)), "2021-03-07", "2021-03-01 00:00").
moves(round_time(off, 15, minutes), "2021-03-07 23:52:30", "2021-03-08 00:00").
moves(round_time_from(down, 2, 1, hours), "2021-03-07 00:10", "2021-03-06 23:00").
moves(to_zone("UTC"), "2021-03-07 01:00 +02:00", "2021-03-06 23:00").
moves(between_zones("UTC", "America/New_York"), "2031-07-01 12:00", "2031-07-01 08:00").
moves(between_zones("UTC", "America/New_York"), "2005-03-20 12:00", "2005-03-20 07:00").
moves(between_zones("Sydney", "Pacific Standard Time"), "2024-01-10 12:00", "2024-01-09 17:00").
moves(between_zones("Europe/Paris", "UTC"), "2021-03-28 02:30", none).
moves(between_zones("Europe/Paris", "UTC"), "2021-10-31 02:30", "2021-10-31 00:30").
moves(between_zones("Atlantis", "UTC"), "2021-10-31 02:30", none).

apart(years, "2000-02-29", "2021-02-28", "20").
apart(months, "2021-03-31", "2021-01-31", "-2").
apart(days, "2020-02-01", "2020-03-01", "29").
apart(workdays, "2021-03-05", "2021-03-15", "7").
apart(minutes, "22:30", "06:00", "450").

:- begin_tests(dates).

test(reading, [forall(reads(Order, Text, Wanted)), Got == Wanted]) :-
    through([read_date(Order), write_date("{YYYY}-{MM}-{DD}")], Text, Got).

test(times, [forall(clock(Text, Wanted)), Got == Wanted]) :-
    through([read_date(day_first), write_date("{HH}:{mm}:{ss}.{fff}")], Text, Got).

test(writing, [forall(writes(Pattern, Wanted)), Got-Replayed == Wanted-Wanted]) :-
    Text = "2021-01-02T00:07+05:30",
    through([read_date(day_first), write_date(Pattern)], Text, Got),
    cellogic_date_writing:prepared(write_date(Pattern), Faster),
    through([read_date(day_first), cellogic_date_writing:Faster], Text, Replayed).

test(moving, [forall(moves(Step, Text, Wanted)), Got == Wanted]) :-
    through([read_date(day_first), Step, write_date("{YYYY}-{MM}-{DD} {HH}:{mm}")], Text, Got).

test(differences, [forall(apart(Unit, From, To, Wanted)), Got == Wanted]) :-
    read_date(day_first, From, Start), read_date(day_first, To, End), count_between(Unit, Start, End, Got).

test(serials, Got == ["1900-02-28 00:00", none, "1900-03-01 00:00", "2021-01-02 08:00"]) :-
    maplist(through([read_serial_date(day_first), write_date("{YYYY}-{MM}-{DD} {HH}:{mm}")]),
            ["59", "60", "61", "44198.333333"], Got).

test(durations, Got == ["25:00", "1:30", "51:00", "0:45"]) :-
    maplist(through([read_calendar(duration), write_date("{H}:{mm}")]),
            ["25:00", "PT1H30M", "2 days, 3 hours", "took 45 min"], Got).

test(calendar_agrees_with_the_system) :-
    forall(( between(-2000, 2000, N), Number is 97 * N ),
           ( Stamp is 86400 * Number,
             stamp_date_time(Stamp, date(Year, Month, Day, _, _, _, _, _, _), 0),
             number_day(Number, Year, Month, Day),
             day_number(Year, Month, Day, Number) )).

% A leading space sends the same text through the grammar.
test(quick_layouts_agree_with_the_grammar) :-
    set_random(seed(1)),
    forall(( between(1, 500, _),
             maplist(random_between(0), [32, 13, 25, 61], Parts),
             member(Layout, ["~|~`0t~d~2+/~|~`0t~d~2+/2020 ~|~`0t~d~2+:~|~`0t~d~2+",
                             "2021-~|~`0t~d~2+-~|~`0t~d~2+T~|~`0t~d~2+:~|~`0t~d~2+:09Z"]),
             member(Order, [day_first, month_first]) ),
           ( format(string(Text), Layout, Parts),
             string_concat(" ", Text, Spaced),
             through([read_date(Order)], Text, Moment),
             through([read_date(Order)], Spaced, Moment) )).

:- end_tests(dates).
