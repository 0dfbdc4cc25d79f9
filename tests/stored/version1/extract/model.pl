% time is the line before the first "WARN", on every line that has one. Each starts a record, also where it is empty.
% freezer is the line after the first "freezer" before the first <blanks> if there is one, on the same line.
% degrees is the first "-" <name> in the line, on the same line.

cellogic_model(extract, 1).
extraction(lines, [field(time, start_or_empty, [], line, chain(text_before(["WARN"], 1), trim)), field(freezer, line(0), [], line, chain(text_after(["freezer"], 1), chain(text_until([blanks], 1), trim))), field(degrees, line(0), [], line, chain(token(["-", name], 1), trim))]).
required([time, freezer, degrees]).
rival(extraction(lines, [field(time, start_or_empty, [], line, chain(text_before(["WARN"], 1), trim)), field(freezer, line(0), [], line, chain(text_after([blanks], 3), chain(text_until([blanks], 1), trim))), field(degrees, line(0), [], line, chain(token(["-", name], 1), trim))])).
rival(extraction(lines, [field(time, start_or_empty, [], line, chain(text_before(["WARN"], 1), trim)), field(freezer, line(0), [], line, chain(text_after([blanks], 3), chain(text_before([blanks], 1), trim))), field(degrees, line(0), [], line, chain(token(["-", name], 1), trim))])).
rival(extraction(lines, [field(time, start_or_empty, [], line, chain(text_before(["WARN"], 1), trim)), field(freezer, line(0), [], line, chain(text_after(["freezer"], 1), chain(text_until([blanks], 1), trim))), field(degrees, line(0), [], line, chain(token([number], -1), trim))])).
rival(extraction(lines, [field(time, start_or_empty, [], line, chain(text_before(["WARN"], 1), trim)), field(freezer, line(0), [], line, chain(text_after([blanks], 3), chain(text_until(["at"], 1), trim))), field(degrees, line(0), [], line, chain(token(["-", name], 1), trim))])).
