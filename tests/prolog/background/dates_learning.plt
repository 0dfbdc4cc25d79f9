:- module(test_dates_learning, []).
:- encoding(utf8).
:- use_module(library(plunit)).
:- use_module('../synthesis/filling').

% task(Name, Examples, Rows): a bar separates columns, and `none` is a row that stays empty.
task(order_from_column, ["06/06/2020"-"6 June 2020"],
     ["03/04/2021"-"3 April 2021", "25/04/2021"-"25 April 2021", "31/02/2021"-none, "pending"-none]).
task(stray_order, ["25/12/2020"-"Friday"],
     ["03/04/2021"-"Saturday", "04/23/2021"-none, "14/01/2020"-"Tuesday", "15/01/2020"-"Wednesday"]).
task(mixed_orders, ["07/23/91"-"23rd"], ["85-01-22"-"22nd", "13.02.96"-"13th", "21/05/17"-"21st"]).
task(mixed_layouts, ["9 octubre 2017 10:20"-"2017-10-09"],
     ["28/06/2017 22h56"-"2017-06-28", "Oct 30, 2017"-"2017-10-30"]).
task(words, ["2021-06-17 10:11"-"Thursday, June 17th at 10:11 a.m."],
     ["2020-02-03 15:04"-"Monday, February 3rd at 3:04 p.m."]).
task(last_century, ["14-Mar-25"-"1925-03-14"], ["02-Nov-08"-"1908-11-02", "5 June 2003"-"2003-06-05"]).
task(french, ["2021-04-05"-"5 avril 2021"], ["2021-08-15"-"15 août 2021"]).
task(iso_week, ["2021-05-17"-"2021-W20"], ["2021-01-03"-"2020-W53", "2021-02-03"-"2021-W05"]).
task(serial, ["44198"-"2 Jan 2021"], ["44300"-"14 Apr 2021", "2021-05-06"-"6 May 2021"]).
task(parts_kept, ["2:47:10 PM"-"14:47:10"], ["3:40 AM"-"03:40", "12:05:59 AM"-"00:05:59"]).
task(month_end, ["2021-05-17"-"2021-05-31"], ["2020-02-03"-"2020-02-29"]).
task(range, ["14:12"-"1:45PM-2:15PM", "09:29"-"9:15AM-9:45AM", "12:41"-"12:15PM-12:45PM"],
     ["00:05"-"11:45PM-12:15AM"]).
task(offset_column, ["2021-05-20|45"-"2021-07-04"], ["2020-02-28|2"-"2020-03-01"]).
task(age, ["1980-05-20|2021-03-04"-"40"], ["2000-02-28|2020-03-01"-"20"]).
task(shift_length, ["09:15|17:45"-"8:30"], ["22:00|06:05"-"8:05"]).
task(zone_column, ["2021-07-01 12:00|Europe/Paris"-"2021-07-01 10:00"],
     ["2021-01-01 22:00|America/New_York"-"2021-01-02 03:00"]).
task(daylight_saving, ["2021-07-01T12:00:00Z"-"2021-07-01 08:00 EDT"], ["2021-01-01T02:00:00Z"-"2020-12-31 21:00 EST"]).
task(century_kept, ["04/27/88"-"27.04.88"], ["05/16/1991"-"16.05.1991", "12/30/02"-"30.12.02"]).
task(stated_weekday, ["Friday, 4 June 2021"-"Friday"],
     ["3 June 2021, Monday"-"Monday", "Sunday, 6 June 2021"-"Sunday", "Monday, 7 June 2021"-"Monday"]).
task(whole_weekday, ["2021-06-04"-"Friday 4", "2021-06-07"-"Monday 7"], ["2021-06-09"-"Wednesday 9"]).
task(cut_weekday, ["2021-06-02"-"We", "2021-06-05"-"Sa"], ["2021-06-06"-"Su"]).
task(nearest_minute, ["16:20:50"-"16:21", "07:39:11"-"07:39", "08:59:45"-"09:00"], ["12:00:10"-"12:00"]).
task(shared_half, ["09:12"-"8-10AM", "14:29"-"2-4PM"], ["18:40"-"6-8PM", "10:05"-"10-12PM"]).
task(quarter_months, ["2021-03-10"-"Jan-Mar", "2021-05-21"-"Apr-Jun"], ["2020-11-09"-"Oct-Dec"]).
task(named_clock, ["2:47 PM|24h"-"14:47"], ["17:05|12h"-"05:05 PM", "3:40 PM|24h"-"15:40"]).
task(hour_alone, ["1:30 PM"-"13:30"], ["9am"-"09:00", "2:15 AM"-"02:15"]).
task(lost_zeros, ["338"-"3:38 AM", "1940"-"7:40 PM"], ["12"-"12:12 AM"]).
task(three_columns, ["2021|5|20"-"Thursday"], ["2020|2|29"-"Saturday"]).

:- begin_tests(dates_learning).

test(learned, [forall(task(_, Given, Rest)), Got == Wanted]) :- filled_rows(Given, Rest, Got, Wanted).

:- end_tests(dates_learning).
