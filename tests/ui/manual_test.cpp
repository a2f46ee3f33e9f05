#include <QApplication>
#include <QDesktopServices>
#include <QScrollBar>
#include <QTextBlock>
#include <set>

#include "tests/ui/window_fixture.h"
#include "ui/window/manual_window.h"
#include "ui/window/tab_area.h"

namespace scatterscope::test {
namespace {

class Manual : public Window {
protected:
    Manual() { std::filesystem::create_directory(folder / "docs"); }

    [[nodiscard]] ui::ManualPage& page() const { return find<ui::ManualPage>("manual/page"); }

    /// The format of each run of the page's text, with its position.
    [[nodiscard]] std::vector<std::pair<QTextCharFormat, int>> runs() const {
        std::vector<std::pair<QTextCharFormat, int>> found;
        for (QTextBlock block = page().document()->begin(); block.isValid(); block = block.next()) {
            for (auto each = block.begin(); !each.atEnd(); ++each) {
                found.emplace_back(each.fragment().charFormat(), each.fragment().position());
            }
        }
        return found;
    }

    [[nodiscard]] QPoint point_of(int position) const {
        QTextCursor cursor(page().document());
        cursor.setPosition(position);
        return page().cursorRect(cursor).center();
    }

    /// Whether the page's address names a section that is in view, or none.
    [[nodiscard]] bool shows_its_section() const {
        const QString anchor = page().source().fragment();
        return anchor.isEmpty() || std::ranges::any_of(runs(), [&](const auto& run) {
                   return run.first.anchorNames().contains(anchor) &&
                          page().rect().contains(point_of(run.second));
               });
    }

    [[nodiscard]] std::pair<QTextCharFormat, int> link_to(const QString& target) const {
        for (const auto& run : runs()) {
            if (run.first.anchorHref() == target) {
                return run;
            }
        }
        throw std::runtime_error("there is no link to " + target.toStdString());
    }

    void click_link(const QString& target) const {
        const int position = link_to(target).second + 1;
        QScrollBar& bar = *page().verticalScrollBar();
        bar.setValue(bar.value() + point_of(position).y() - 100);
        QTest::mouseClick(page().viewport(), Qt::LeftButton, {}, point_of(position));
    }

    void open_scratch_manual(const QString& place) {
        open_small({"scatter:J=1"});
        (new ui::ManualWindow(*window, qt(folder / "docs")))->show_page(place);
    }
};

TEST_F(Manual, F1OpensEachTabsPageAtItsSection) {
    open_small({"scatter:J=1,L=2"});
    for (std::size_t number = 0; number < ui::tab_ids.size(); ++number) {
        const auto id = static_cast<ui::TabId>(number);
        const QString place = window->findChild<ui::TabArea*>()->tab(id).manual_page();
        window->bench().view.set_tab(id);
        press("F1");
        SCOPED_TRACE(place.toStdString());
        EXPECT_TRUE(page().isVisible());
        EXPECT_TRUE(page().source().toString().endsWith("/" + place));
        EXPECT_TRUE(QFileInfo(page().source().toLocalFile()).isFile());
        EXPECT_TRUE(shows_its_section());
    }
    EXPECT_EQ(window->findChildren<QWidget*>("manual").size(), 1);
}

TEST_F(Manual, EveryPageIsListedFitsTheWidthAndLinksToSectionsThatExist) {
    launch();
    press("F1");
    EXPECT_EQ(page().source().fileName(), "window.md");
    find("manual").resize(1120, 680);
    auto& contents = find<QListWidget>("manual/contents");
    EXPECT_EQ(contents.count(), QDir(SCATTERSCOPE_SOURCE "/docs", "*.md").count());
    std::set<QString> places;
    for (int row = 0; row < contents.count(); ++row) {
        contents.setCurrentRow(row);
        const QString name = page().source().fileName();
        EXPECT_EQ(page().document()->begin().text(), contents.item(row)->text());
        EXPECT_EQ(page().horizontalScrollBar()->maximum(), 0) << name.toStdString();
        for (const auto& [format, position] : runs()) {
            if (const QUrl link(format.anchorHref()); link.isRelative() && link.hasFragment()) {
                places.insert((link.path().isEmpty() ? name : link.path()) + "#" + link.fragment());
            }
        }
    }
    EXPECT_GT(places.size(), 20U);
    for (const QString& place : places) {
        page().go_to(place);
        EXPECT_TRUE(shows_its_section()) << place.toStdString();
    }
}

TEST_F(Manual, LinksLeadToSectionsAndBackReturnsToThePlace) {
    const std::string filler = QString("Words.\n\n").repeated(400).toStdString();
    folder.write("docs/one.md", "# One\n\n" + filler + "[on](two.md#the-cpu-its-use-1) [code](run.py)\n");
    folder.write("docs/two.md",
                 "# Two\n\n## The `cpu`, its use\n\n" + filler + "## The `cpu`, its use\n\n" + filler);
    folder.write("docs/run.py", "# <b>A comment</b>\n");
    open_scratch_manual("one.md");
    EXPECT_EQ(find<QListWidget>("contents").selectedItems().size(), 1);
    click_link("two.md#the-cpu-its-use-1");
    EXPECT_EQ(find<QListWidget>("contents").currentItem()->text(), "Two");
    EXPECT_TRUE(shows_its_section());
    const int place = page().verticalScrollBar()->value();
    EXPECT_GT(place, page().height());
    QTest::mouseClick(&find("manual/back"), Qt::LeftButton);
    EXPECT_TRUE(page().rect().contains(point_of(link_to("run.py").second)));
    QTest::mouseClick(&find("manual/forward"), Qt::LeftButton);
    EXPECT_EQ(page().verticalScrollBar()->value(), place);
    page().backward();
    click_link("run.py");
    EXPECT_TRUE(page().toPlainText().contains("# <b>A comment</b>"));
    page().go_to("three.md");
    EXPECT_TRUE(page().toPlainText().contains("not installed"));
}

TEST_F(Manual, OnlyWebLinksLeaveTheWindow) {
    folder.write("outside.md", "# Outside");
    folder.write(
        "docs/one.md",
        "# One\n\n[web](https://example.invalid/) [mail](mailto:a@example.invalid) [up](../outside.md)\n");
    open_scratch_manual("one.md");
    ui::ManualPage browser(qt(folder / "docs"));  // It stands in for the system's.
    QDesktopServices::setUrlHandler("https", &browser, "setSource");
    click_link("https://example.invalid/");
    QDesktopServices::unsetUrlHandler("https");
    EXPECT_EQ(browser.source(), QUrl("https://example.invalid/"));
    EXPECT_EQ(page().source().fileName(), "one.md");
    EXPECT_THROW(click_link("mailto:a@example.invalid"), std::runtime_error);
    EXPECT_THROW(click_link("../outside.md"), std::runtime_error);
}

TEST_F(Manual, PicturesFollowTheWidthAndLinksTheTheme) {
    folder.write("docs/one.md", "# One\n\n[self](#one)\n\n1. Look:\n\n   ![wide](wide.png)\n");
    QImage wide(3000, 300, QImage::Format_RGB32);
    wide.fill(Qt::red);
    wide.save(qt(folder / "docs/wide.png"));
    open_scratch_manual("one.md");
    for (const int width : {1200, 600}) {
        find("manual").resize(width, 600);
        const QImage shown = page().viewport()->grab().toImage();
        const int row = point_of(runs().back().second).y();
        EXPECT_EQ(shown.pixelColor(shown.width() - 40, row), QColor(Qt::red)) << width;
        EXPECT_NE(shown.pixelColor(shown.width() - 10, row), QColor(Qt::red)) << width;
    }
    const QBrush light = link_to("#one").first.foreground();
    press("Alt+Shift+3");
    wait_until([&] { return link_to("#one").first.foreground() != light; });
    EXPECT_EQ(link_to("#one").first.foreground(), QApplication::palette().link());
    press("Alt+Shift+1");
}

}  // namespace
}  // namespace scatterscope::test
