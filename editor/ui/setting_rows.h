#pragma once

// The rows of the settings dialog.

#include <string>

namespace trowel {

/// Writes a row's title, and leaves the cursor where its widget goes.
void setting_row(const char* title, const char* help);
void text_row(const char* title, const char* help, std::string& value, const char* hint = "");
void number_row(const char* title, const char* help, double& value);
void switch_row(const char* title, const char* help, bool& value);

}  // namespace trowel
