-- SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
-- Fills a table, indexes it and groups it.
create table item(id integer primary key, amount, name);
with recursive n(i) as (select 1 union all select i + 1 from n where i < 60000)
insert into item select i, i * 7919 % 10007, printf('name%d', i * 31 % 5003) from n;
create index by_name on item(name, amount);
select count(*), sum(total) from (select name, sum(amount) total from item group by name order by total);
