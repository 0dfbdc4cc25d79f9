% A weighted set cover with a budget: ask about the rows whose neighborhoods together hold the most worth.
#const questions = 1.
#defined neighbor/2. #defined worth/2.

% Choose.
{ ask(Row) : neighbor(Row, _) } = questions.

% Derive. A row in two of the neighborhoods counts once, which spreads the questions over the table.
covered(Other) :- ask(Row), neighbor(Row, Other).

% Prefer.
#minimize { Worth, Row : worth(Row, Worth), not covered(Row) }.
#show ask/1.
