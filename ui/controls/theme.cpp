#include "ui/controls/theme.h"

#include <QApplication>
#include <QStyle>

#include "ui/controls/common_widgets.h"

namespace scatterscope::ui {
namespace {

struct Shade {
    QPalette::ColorRole role;
    QRgb light;
    QRgb dark;
};

constexpr std::array<Shade, 13> shades{{{QPalette::Window, 0xEFEFEF, 0x383B40},
                                        {QPalette::Base, 0xFFFFFF, 0x18191C},
                                        {QPalette::AlternateBase, 0xF5F5F5, 0x26282B},
                                        {QPalette::Button, 0xEFEFEF, 0x484B51},
                                        {QPalette::ToolTipBase, 0xFFFFDC, 0x3B3E43},
                                        {QPalette::WindowText, 0x000000, 0xE8E8E8},
                                        {QPalette::Text, 0x000000, 0xE8E8E8},
                                        {QPalette::ButtonText, 0x000000, 0xE8E8E8},
                                        {QPalette::ToolTipText, 0x000000, 0xE8E8E8},
                                        {QPalette::PlaceholderText, 0x808080, 0x909090},
                                        {QPalette::Highlight, 0x308CC6, 0x2F7FB8},
                                        {QPalette::HighlightedText, 0xFFFFFF, 0xFFFFFF},
                                        {QPalette::Link, 0x1A5FA8, 0x7DBBEE}}};

struct PaneWords {
    const char* text;
    const char* help;
};

constexpr std::array<PaneWords, pane_names.size()> pane_words{
    {{"Settings", "Show or fold the settings on the left"},
     {"Inspector", "Show or fold the pictures on the right"},
     {"Details", "Show or fold the current map's filters and histogram"},
     {"Contrast", "Show or fold the limits, the stretch and the gamma of the pictures"},
     {"Timing", "Show or fold a quick timing of each back end"}}};

}  // namespace

QPalette theme_palette(bool dark) {
    const auto colour = [dark](const Shade& shade) { return QColor(dark ? shade.dark : shade.light); };
    const QPalette bevels(colour(shades[3]), colour(shades[0]));
    QPalette palette;
    // Only the roles that are set one by one pass on to a widget's children.
    for (int role = 0; role < QPalette::NColorRoles; ++role) {
        palette.setColor(static_cast<QPalette::ColorRole>(role),
                         bevels.color(static_cast<QPalette::ColorRole>(role)));
    }
    for (const Shade& shade : shades) {
        palette.setColor(shade.role, colour(shade));
    }
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, role, QColor(dark ? 0x7C7F84 : 0xA8A8A8));
    }
    return palette;
}

void apply_theme(Theme theme) {
    if (QApplication::style()->name().startsWith("windows")) {
        QApplication::setStyle("Fusion");  // Windows's own styles ignore most of a palette.
    }
    QApplication::setPalette(theme == Theme::System ? QPalette() : theme_palette(theme == Theme::Dark));
    // A selection says which image, map or run is shown, so it must not fade when the focus leaves it.
    QPalette palette = QApplication::palette();
    for (const QPalette::ColorRole role : {QPalette::Highlight, QPalette::HighlightedText}) {
        palette.setColor(QPalette::Inactive, role, palette.color(QPalette::Active, role));
    }
    QApplication::setPalette(palette);
}

QAction* make_pane_action(View& view, Pane pane, QObject* parent) {
    const auto number = static_cast<std::size_t>(pane);
    auto* const action = new QAction(icon_named(pane_names[number]), pane_words[number].text, parent);
    action->setToolTip(pane_words[number].help);
    action->setIconVisibleInMenu(false);
    action->setCheckable(true);
    action->setChecked(view.is_open(pane));
    QObject::connect(action, &QAction::triggered, &view,
                     [&view, pane](bool open) { view.set_open(pane, open); });
    QObject::connect(&view, &View::preferences_changed, action,
                     [&view, action, pane] { action->setChecked(view.is_open(pane)); });
    return action;
}

QToolButton* make_pane_button(View& view, Pane pane, Qt::ToolButtonStyle style) {
    auto* const button =
        named(QString("fold_") + pane_names[static_cast<std::size_t>(pane)], new QToolButton);
    button->setDefaultAction(make_pane_action(view, pane, button));
    button->setToolButtonStyle(style);
    button->setAutoRaise(true);
    return button;
}

}  // namespace scatterscope::ui
