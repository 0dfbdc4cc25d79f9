% Fill Label with the surname in Customer in capitals, then " (", then the date in Ordered (day first) written as "{D} {Month}", then ")".

cellogic_model(transform, 1).
source(table(orders, header, [column('Customer', text), column('Ordered', text), column('Label', text)])).
typed([]).
fill('Label', text, skip_blanks, ['Customer', 'Ordered'], concatenation(chain(chain(column(1), name_part(last)), upper_case), concatenation(constant(" ("), concatenation(chain(chain(column(2), read_date(day_first)), write_date("{D} {Month}")), constant(")"))))).
