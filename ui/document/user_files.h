#pragma once

#include <QImage>
#include <QStringList>
#include <functional>

#include "engine/core/tensor.h"
#include "engine/io/array_export.h"
#include "engine/system/files.h"

namespace scatterscope {
struct Model;
}  // namespace scatterscope

namespace scatterscope::ui {

/// Where the window's state is kept between starts.
QString window_state_file();

// An image that has no file gets one among the user's unsaved files, so that it can be read like any other.
// Each returns the path.
QString store_image(const QString& kind, const QImage& image);
QString store_made(const QString& name, const Tensor& image);
QString store_page(const QString& name, const Tensor& image);

QString store_sound(const QString& name, const Tensor& sound, double rate);
QString store_model(const Model& model, const Job& job);

/// Whether it is such a file, unsaved or kept.
bool is_made(const QString& path);

/// Whether it is an unsaved page of a data set, which a click makes again.
bool is_page(const QString& path);

/// The axes that the name of a stored page gives. Usually empty.
std::string marked_axes(const QString& path);

/// What to name in anything that is saved or copied. An unsaved file gets a copy that is never deleted.
QString kept(const QString& path);
InputOptions kept(InputOptions options);
Provenance kept(Provenance provenance);

/// One window's share in the unsaved files. None is deleted while another window has a share.
class UnsavedFiles {
public:
    UnsavedFiles();

    /// Calls `save`, which returns the files that the saved state names. The last window deletes the others.
    void close_with(const std::function<QStringList()>& save) const;

private:
    os::File folder_;
};

}  // namespace scatterscope::ui
