:- module(cellogic_date_checking,
          [ if_real_date/2              % +Text, -Text
          ]).
:- use_module('../../synthesis/registry').
:- use_module(reading, [read_date/3]).
:- background(dates).

/** <module> Answers that are meant to be dates

Moving the parts of 31/02/2021 about gives 2021-02-31, as easily as any other
answer. So a program that makes dates by cutting text is followed by this check.
*/

primitive(if_real_date, [text], text, 0.1, [input, "if it is a real date"]).

check(date, if_real_date).

%!  if_real_date(+Text, -Text) is semidet.
%
%   Text is a date of the calendar in some order, and has marks between its parts.

if_real_date(Text, Text) :-
    \+ split_string(Text, "", "0123456789", [""]),
    read_date(mostly(day_first), Text, moment(Year, Month, Day, _, _, _, _)),
    integer(Year), integer(Month), integer(Day).
