#include "ui/window/start_screen.h"

#include <QKeyEvent>

#include "ui/controls/card_button.h"
#include "ui/controls/common_widgets.h"

namespace scatterscope::ui {
namespace {

template <TabId Id>
void start_at_tab(const Menus& m) {
    m.bench.view.set_tab(Id);
}

template <InputKind Kind>
void start_with_sample(const Menus& m) {
    m.bench.document.switch_on(ForEachKind<const char*>{"scatter1d", "scatter", "scatter3d"}[Kind]);
    m.opener.open_sample(Kind);
    m.bench.view.set_tab(TabId::Coefficients);
}

void ensure_image(const Menus& m) {
    if (m.bench.document.kind() != InputKind::Image) {
        m.opener.open_sample(InputKind::Image);
    }
}

void start_painting(const Menus& m) {
    ensure_image(m);
    m.bench.view.set_tab(TabId::Paint);
}

void start_with_files(const Menus& m) {
    m.opener.ask_and_open();
}

/// Local maps would only rebuild the image.
void start_texture(const Menus& m) {
    Document& document = m.bench.document;
    document.switch_on(ForEachKind<const char*>{"scatter1d", "covariance", "scatter3d"}[document.kind()]);
    if (document.kind() == InputKind::Signal) {
        document.apply("scatter1d.average", "global");
    }
    m.bench.view.set_tab(TabId::Synthesis);
    m.tab_area.synthesis().goal_bar().choose(SynthesisGoal::Kind::NewImage);
}

template <SynthesisGoal::Kind Kind>
void start_repair(const Menus& m) {
    ensure_image(m);
    m.bench.document.switch_on("covariance");
    m.bench.view.set_tab(TabId::Synthesis);
    m.tab_area.synthesis().goal_bar().choose(Kind);
}

/// The screen stays until `begin` chooses a tab or opens something, so a cancelled dialog comes back to it.
struct StartCard {
    const char* icon;
    const char* title;
    const char* line;
    void (*begin)(const Menus&);
};

constexpr auto start_cards = std::to_array<StartCard>({
    {"explore", "Explore an image", "See the maps of a sample photograph",
     start_with_sample<InputKind::Image>},
    {"sound", "Explore a sound", "See the pitch and the tremolo of a sample",
     start_with_sample<InputKind::Signal>},
    {"volume", "Explore a volume", "Slice through a sample and its moduli",
     start_with_sample<InputKind::Volume>},
    {"open", "Open your own", "An image, a recording, a volume or a document", start_with_files},
    {"wavelet", "Design filters", "Shape the wavelets and see their gaps", start_at_tab<TabId::Filters>},
    {"study", "Classify a folder", "Labels from subfolders or a spreadsheet",
     [](const Menus& m) { m.open_folder(); }},
    {"label", "Label new images", "With a model that you saved", [](const Menus& m) { m.open_model(); }},
    {"anomaly", "Find anomalies", "Learn from a folder of good examples",
     [](const Menus& m) { m.learn_good_examples(); }},
    {"brush", "Paint classes", "A few strokes classify a whole image", start_painting},
    {"timings", "Profile the speed", "See where each back end's time goes", start_at_tab<TabId::Profiler>},
    {"texture", "Make a texture", "Grow one from an image, a sound or a volume", start_texture},
    {"mask", "Fill gaps", "Give holes a texture that matches", start_repair<SynthesisGoal::Kind::FillGaps>},
    {"denoise", "Remove noise", "Recover the statistics of a noisy field",
     start_repair<SynthesisGoal::Kind::RemoveNoise>},

});

QLabel* centred_line(PlainLabel::Tone tone, const QString& text, double scale) {
    auto* const label = new PlainLabel(tone, text);
    QFont font = label->font();
    font.setPointSizeF(QFontInfo(font).pointSizeF() * scale);
    label->setFont(font);
    label->setAlignment(Qt::AlignCenter);
    return label;
}

}  // namespace

StartScreen::StartScreen(const Menus& menus) : view_(menus.bench.view) {
    constexpr int cards_in_a_row = 5;
    const int line = fontMetrics().height();
    QVBoxLayout* const grid = column_of({}, QMargins(line, line, line, line), line);
    QHBoxLayout* row = nullptr;
    for (int number = 0; const StartCard& card : start_cards) {
        if (number++ % cards_in_a_row == 0) {
            grid->addLayout(row = row_of({nullptr, nullptr}, {}, line));
        }
        auto* const button = new CardButton(card.icon, card.title, card.line);
        connect(button, &CardButton::clicked, this, [menus, &card] { card.begin(menus); });
        row->insertWidget(row->count() - 1, button);
    }
    using enum PlainLabel::Tone;
    setObjectName("start");
    setWidget(widget_of(column_of(
        {nullptr, centred_line(Strong, "Scatterscope", 2.4),
         centred_line(Quiet, "The wavelet scattering transform of your images, signals and volumes", 1.2),
         grid,
         centred_line(Quiet, "You can drop files or a folder anywhere in this window. F1 opens the manual.",
                      1),
         nullptr})));
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
}

void StartScreen::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Cancel)) {
        view_.set_at_start(false);
    } else {
        QScrollArea::keyPressEvent(event);
    }
}

}  // namespace scatterscope::ui
