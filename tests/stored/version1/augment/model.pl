% Add 1 column to takings:
%   In the row where takings.Day = weather.Day, take Degrees.

cellogic_model(augment, 1).
base(table(takings, header, [column('Day', date), column('Staff', integer), column('Cones', integer)])).
source(table(weather, header, [column('Day', date), column('Degrees', integer)])).
join(weather, from_base('Day'), to(weather, 'Day'), spelling([], []), one).
feature(weather, 'Degrees', value).
