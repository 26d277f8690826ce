/* Tables and templates: text stays text in every output. */
#include "harness/support/template.h"
#include "reports/html.h"

static Table *awkward_table(void) {
    Table *table = table_new();
    table_row(table, "π\tx");
    table_row(table, "=<b>|\t-1");
    row_add(table_add(table), (TableCell){.text = "a,\"b\""});
    row_add(table->pdata[2], (TableCell){.text = "-1", .number = true});
    return table;
}

static void test_writers(void) {
    g_autoptr(Table) table = awkward_table();
    g_autofree char *text = table_text(table, " ");
    g_assert_cmpstr(text, ==, " π      x\n =<b>|  -1\n a,\"b\"  -1\n");
    g_autofree char *csv = table_csv(table);
    g_assert_cmpstr(csv, ==, "π,x\r\n'=<b>|,'-1\r\n\"a,\"\"b\"\"\",-1\r\n");
    g_autoptr(GString) out = g_string_new(NULL);
    html_table(out, "facts", table);
    MARKDOWN_MARKUP.table(out, table);
    g_assert_nonnull(strstr(out->str, ">=&lt;b&gt;|</th>"));
    g_assert_nonnull(strstr(out->str, "| <code>=\\<b\\>\\|</code> | -1 |\n"));
}

static void test_template(void) {
    g_autoptr(GString) out = g_string_new(NULL);
    template_fill(
        out, "reports/page/section.html", html_text,
        (const char *const[]){"id", "\"", "title", "<{{id}}>", "body", "<p>{{id}}", NULL});
    g_assert_cmpstr(out->str, ==,
                    "<section id=\"&quot;\">\n<h2>&lt;{{id}}&gt;</h2>\n<p>{{id}}</section>\n");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/table/writers", test_writers);
    g_test_add_func("/table/template", test_template);
    return g_test_run();
}
